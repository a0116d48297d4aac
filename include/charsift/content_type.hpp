#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace charsift {

/// https://mimesniff.spec.whatwg.org/#mime-type. Strings hold header bytes, which need not be UTF-8.
struct MimeType {
  std::string type, subtype;                                    ///< In lower case.
  std::vector<std::pair<std::string, std::string>> parameters;  ///< Names are unique and in lower case.

  [[nodiscard]] std::optional<std::string_view> parameter(std::string_view name) const noexcept;
  /// As `type/subtype;name=value`, quoting values where needed.
  [[nodiscard]] std::string serialize() const;
};

/// Parses one media type.
[[nodiscard]] std::optional<MimeType> parse_mime_type(std::string_view value);

/// Reads a Content-Type header as a browser does. Join repeated headers with ", ".
[[nodiscard]] std::optional<MimeType> parse_content_type(std::string_view header);

}  // namespace charsift
