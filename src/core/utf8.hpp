#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/ascii.hpp"

// Single code points to and from UTF-8 that is known to be well-formed.
namespace charsift {

inline constexpr char32_t replacement_character = 0xFFFD;

constexpr bool is_surrogate(char32_t value) noexcept { return in_range(value, 0xD800, 0xDFFF); }
constexpr bool is_scalar_value(char32_t value) noexcept { return value <= 0x10FFFF && !is_surrogate(value); }
constexpr bool is_utf8_trail(char byte) noexcept { return (byte & 0xC0) == 0x80; }

constexpr char16_t lead_surrogate(char32_t astral) noexcept { return static_cast<char16_t>(0xD7C0 + (astral >> 10)); }
constexpr char16_t trail_surrogate(char32_t astral) noexcept {
  return static_cast<char16_t>(0xDC00 | (astral & 0x3FF));
}
constexpr char32_t join_surrogates(char32_t lead, char32_t trail) noexcept {
  return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00);
}

constexpr std::size_t utf8_size(char32_t code_point) noexcept {
  return code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
}

/// Writes `utf8_size(code_point)` bytes and returns that number.
constexpr std::size_t write_utf8(char32_t code_point, char* out) noexcept {
  const std::size_t size = utf8_size(code_point);
  for (std::size_t i = size - 1; i > 0; --i, code_point >>= 6) out[i] = static_cast<char>(0x80 | (code_point & 0x3F));
  out[0] = static_cast<char>(size == 1 ? code_point : (0xFF00U >> size) | code_point);
  return size;
}

inline void append_utf8(std::string& text, char32_t code_point) {
  char bytes[4];
  text.append(bytes, write_utf8(code_point, bytes));
}

/// Removes and returns the first character of non-empty, well-formed `text`.
constexpr char32_t take_code_point(std::string_view& text) noexcept {
  const std::uint8_t lead = byte_at(text, 0);
  const std::size_t size = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  char32_t code_point = size == 1 ? lead : lead & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) code_point = code_point << 6 | (byte_at(text, i) & 0x3FU);
  text.remove_prefix(size);
  return code_point;
}

}  // namespace charsift
