#pragma once

#include <cstdint>
#include <string_view>

namespace charsift::migration {

// clang-format off
enum class Kind : std::uint8_t {
  html, php, page_template, xml, css, script, text,
  apache, nginx, php_ini,
  unknown, binary,
};
// clang-format on

constexpr bool is_page(Kind kind) noexcept { return kind <= Kind::page_template; }
constexpr bool is_config(Kind kind) noexcept { return kind >= Kind::apache && kind <= Kind::php_ini; }

/// As in Apache, any of a name's extensions can give the kind: `index.html.ru` is HTML.
[[nodiscard]] Kind kind_by_name(std::string_view path);
/// Settles what the name leaves open.
[[nodiscard]] Kind kind_by_content(Kind by_name, std::string_view path, std::string_view text);

}  // namespace charsift::migration
