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
  enum class Type : std::uint8_t {
    // What the server takes a file for before it recodes it.
    nginx_source,
    apache_source,
    page_source,
    // Other settings that have to change together with the files.
    apache_output,
    php_setting,
    web_setting,
    request,
    static_source,  ///< What a Java server takes a file for that is no JSP.
    // Labels for browsers. Of those that cover a file, the first type here wins.
    php,
    page_response,
    header,
    forced_type,
    add_charset,
    add_type,
    default_charset,
    nginx,
    // These name no charset.
    php_handler,
    jsp_handler,
    php_part,  ///< The server puts its `part` before or after each page.
    jsp_part,
    nginx_types,  ///< Its `extensions` are media types.
  };

  Type type;
  ByteRange label;      ///< Empty if it only takes a charset away, as `AddDefaultCharset Off` does.
  std::string charset;  ///< The label, or what `On` stands for.
  std::string line;     ///< As written.
  std::size_t label_in_line = 0;
  std::vector<std::string> extensions;    ///< Without dots. If there are any, a file needs one.
  Platform platform = Platform::none;     ///< If there is one, it is only for the files that this runs.
  std::vector<std::string> url_patterns;  ///< As in web.xml. If there are any, a file has to match one.
  std::string part;                       ///< A file's path, as written.

  // From the sections that it stands in.
  std::string folder;         ///< A path on the server's disk; empty for all that the configuration file covers.
  std::string location;       ///< The start of a URL path.
  std::string files;          ///< A glob for file names, or with `is_regex` a regular expression.
  std::string files_section;  ///< The line that says so.
  bool is_regex = false;
  bool is_conditional = false;      ///< It depends on something that cannot be known here.
  std::vector<std::string> guards;  ///< The opening lines of `IfModule` sections.
  [[nodiscard]] bool is_source() const noexcept { return type <= Type::page_source; }
  [[nodiscard]] bool is_label() const noexcept { return type >= Type::php && type <= Type::nginx; }
};

/// In the order of the text. `kind` is that of a configuration file.
[[nodiscard]] std::vector<Directive> read_directives(std::string_view text, Kind kind);
/// The same for web.xml and web.config.
[[nodiscard]] std::vector<Directive> read_xml_directives(std::string_view text, Kind kind);

/// Around the name of a linked folder, these make a section for all that is served through the link.
inline constexpr std::string_view folder_section_start = "%{REQUEST_FILENAME} -strmatch '*/",
                                  folder_section_end = "/*'";

}  // namespace charsift::migration
