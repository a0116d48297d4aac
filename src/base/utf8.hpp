#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/ascii.hpp"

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
  const auto put = [code_point, &out](unsigned marker, unsigned shift) {
    *out++ = static_cast<char>(marker | (code_point >> shift & 0x3F));
  };
  if (code_point < 0x80) return *out = static_cast<char>(code_point), 1;
  if (code_point < 0x800) return put(0xC0, 6), put(0x80, 0), 2;
  if (code_point < 0x10000) return put(0xE0, 12), put(0x80, 6), put(0x80, 0), 3;
  return put(0xF0, 18), put(0x80, 12), put(0x80, 6), put(0x80, 0), 4;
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
