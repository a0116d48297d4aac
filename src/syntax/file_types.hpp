#pragma once

#include <cstdint>
#include <string_view>

#include "syntax/platform.hpp"
#include "syntax/server_code.hpp"

// What a file's extension says of it, for every job. A new file type is a row in file_types.cpp.
namespace charsift {

// clang-format off
enum class FileFormat : std::uint8_t {
  unknown, html, page_template, xml, css, script, json, text, sql, log, apache_config, nginx_config, binary,
  program,  ///< All of it is code.
};
// clang-format on

struct FileType {
  std::string_view extensions;  ///< Separated by spaces.
  FileFormat format = FileFormat::unknown;
  std::string_view media_type;  ///< What `serve` sends. If empty, an earlier extension or the content decides.
  markup::ServerCode server_code = markup::ServerCode::none;
  bool is_program = false;  ///< A server runs it, so its source can hold passwords.
  /// The format is only the usual or the nearest one, so the content decides which declarations count.
  bool is_approximate = false;
  bool is_table = false;  ///< Text in rows and columns, as CSV has it.
  Platform platform = Platform::none;
};

/// By the last extension, in any case. If that is not known, every field has its default.
[[nodiscard]] FileType file_type_of(std::string_view file_name) noexcept;

/// By the last extension for which `counts` holds. Web servers read names so: `index.html.ru` is HTML.
[[nodiscard]] FileType last_file_type(std::string_view file_name, bool (*counts)(const FileType&));

}  // namespace charsift
