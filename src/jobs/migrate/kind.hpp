#pragma once

#include <cstdint>
#include <string_view>

#include "syntax/platform.hpp"

namespace charsift::migration {

// clang-format off
enum class Kind : std::uint8_t {
  html, php, page_template, xml, css, script, text,
  code,  ///< A program without markup around it.
  apache, nginx, php_ini, java_config, iis_config,
  unknown, binary,
};
// clang-format on

constexpr bool is_page(Kind kind) noexcept { return kind <= Kind::page_template; }
constexpr bool is_config(Kind kind) noexcept { return kind >= Kind::apache && kind <= Kind::iis_config; }
constexpr bool is_xml_config(Kind kind) noexcept { return kind == Kind::java_config || kind == Kind::iis_config; }
constexpr bool is_line_config(Kind kind) noexcept { return is_config(kind) && !is_xml_config(kind); }

/// As in Apache, any of a name's extensions can give the kind: `index.html.ru` is HTML.
[[nodiscard]] Kind kind_by_name(std::string_view path);
/// Settles what the name leaves open.
[[nodiscard]] Kind kind_by_content(Kind by_name, std::string_view path, std::string_view text);
[[nodiscard]] Platform platform_of(Kind kind, std::string_view path, std::string_view text);

}  // namespace charsift::migration
