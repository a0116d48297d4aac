#pragma once

#include <span>
#include <string_view>

// https://html.spec.whatwg.org/multipage/named-characters.html
namespace charsift::escaping {

struct HtmlName {
  char name[33];  ///< Without `&`; with `;` unless it is one of the 106 legacy forms.
  char32_t first, second = 0;
};

[[nodiscard]] std::span<const HtmlName> html_names() noexcept;

/// Null if there is no such name.
[[nodiscard]] const HtmlName* find_html_name(std::string_view name) noexcept;

/// The name to write for `character`, with `;`; empty if it has none. The DTDs of XHTML 1 define only HTML 4's names.
[[nodiscard]] std::string_view preferred_html_name(char32_t character, bool html4_only = false) noexcept;

}  // namespace charsift::escaping
