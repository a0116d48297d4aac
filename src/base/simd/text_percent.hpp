#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/simd/text_set.hpp"

namespace charsift::simd {

inline constexpr char upper_hex_digits[] = "0123456789ABCDEF";

struct PercentTable {
  AsciiSet plain;  ///< Bytes that take one byte: themselves, or `space` for a space.
  char space = ' ';
  std::array<std::array<char, 4>, 256> spellings{};  ///< The last of each four is the size.

  constexpr PercentTable(const AsciiSet& kept, char space_as) : plain(kept), space(space_as) {
    for (std::size_t byte = 0; byte < spellings.size(); ++byte) {
      spellings[byte] = {'%', upper_hex_digits[byte >> 4], upper_hex_digits[byte & 15], 3};
      if (plain.has(static_cast<std::uint8_t>(byte)))
        spellings[byte] = {byte == ' ' ? space : static_cast<char>(byte), 0, 0, 1};
    }
  }
};

/// Stops when fewer than four bytes of `out` are left.
[[nodiscard]] TextRun percent_encode_run(std::string_view in, std::span<char> out, const PercentTable& table) noexcept;

/// Writes `plus` for `+`. Stops at a `%` among the last two bytes.
[[nodiscard]] TextRun percent_decode_run(std::string_view in, std::span<char> out, char plus) noexcept;

}  // namespace charsift::simd
