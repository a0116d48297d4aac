#pragma once

#include <optional>
#include <string_view>

#include "markup/tag_reader.hpp"

// Where documents name their encoding. Each function returns the label as a view into its argument, known or not.
namespace charsift::markup {

/// Browsers look for a declaration in this many bytes before they start to parse.
inline constexpr std::size_t prescan_limit = 1024;

/// In an XML declaration at the very start of `head`.
[[nodiscard]] std::optional<std::string_view> xml_declaration_label(std::string_view head);

/// In an `@charset` rule at the very start of `head`.
[[nodiscard]] std::optional<std::string_view> css_charset_label(std::string_view head);

/// In the value of a meta element's `content`.
[[nodiscard]] std::optional<std::string_view> content_label(std::string_view content);

/// The `content` attribute of a meta element whose `http-equiv` is `content-type`.
[[nodiscard]] const Attribute* pragma_content(const Tag& meta);

}  // namespace charsift::markup
