#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/stage.hpp"
#include "jobs/migrate/kind.hpp"

namespace charsift::migration {

/// A line of a server's configuration that gives files a charset.
struct Directive {
  /// Of those that cover a file, the first type here wins.
  enum class Type : std::uint8_t {
    php,
    header,
    forced_type,
    add_charset,
    add_type,
    default_charset,
    nginx_source,
    nginx
  };

  Type type;
  ByteRange label;      ///< Empty if it only takes a charset away, as `AddDefaultCharset Off` does.
  std::string charset;  ///< The label, or what `On` stands for.
  std::string line;     ///< As written.
  std::size_t label_in_line = 0;
  std::vector<std::string> extensions;  ///< Without dots. If there are any, a file needs one.

  // From the sections that it stands in.
  std::string folder;         ///< A path on the server's disk; empty for all that the configuration file covers.
  std::string location;       ///< The start of a URL path.
  std::string files;          ///< A glob for file names, or with `is_regex` a regular expression.
  std::string files_section;  ///< The line that says so.
  bool is_regex = false;
  bool is_conditional = false;      ///< It depends on something that cannot be known here.
  std::vector<std::string> guards;  ///< The opening lines of `IfModule` sections.
};

/// In the order of the text. `kind` is that of a configuration file.
[[nodiscard]] std::vector<Directive> read_directives(std::string_view text, Kind kind);

/// Around the name of a linked folder, these make a section for all that is served through the link.
inline constexpr std::string_view folder_section_start = "%{REQUEST_FILENAME} -strmatch '*/",
                                  folder_section_end = "/*'";

}  // namespace charsift::migration
