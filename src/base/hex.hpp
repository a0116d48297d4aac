#pragma once

#include <string_view>

#include "base/ascii.hpp"

namespace charsift {

/// The value of a hexadecimal digit in either case; 16 for any other byte.
constexpr unsigned hex_value(char c) noexcept {
  if (is_digit(c)) return c - '0';
  return in_range(to_lower(c), 'a', 'f') ? to_lower(c) - 'a' + 10 : 16;
}

constexpr bool is_hex_digit(char c) noexcept { return hex_value(c) < 16; }

/// Whether `text` starts with `%` and two hexadecimal digits.
constexpr bool starts_with_escape(std::string_view text) noexcept {
  return text.size() >= 3 && text[0] == '%' && is_hex_digit(text[1]) && is_hex_digit(text[2]);
}

/// The byte that such an escape stands for.
constexpr char escaped_byte(std::string_view text) noexcept {
  return static_cast<char>(hex_value(text[1]) << 4 | hex_value(text[2]));
}

}  // namespace charsift
