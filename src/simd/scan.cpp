#include "simd/scan.hpp"

#include <algorithm>

#include "core/ascii.hpp"

namespace charsift::simd {

std::size_t ascii_prefix(std::string_view bytes) noexcept {
  return std::ranges::find_if(bytes, [](char c) { return (c & 0x80) != 0; }) - bytes.begin();
}

std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  const auto is_plain = [](char c) { return in_range(static_cast<std::uint8_t>(c), 0x20, 0x7F) || is_space(c); };
  return std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept { return std::ranges::count(bytes, wanted); }

}  // namespace charsift::simd
