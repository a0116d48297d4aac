#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

// What the text kernels share.
namespace charsift::simd {

/// How far a kernel came. It may have overwritten its output beyond `written`.
struct TextRun {
  std::size_t read = 0, written = 0;

  friend bool operator==(const TextRun&, const TextRun&) = default;
};

/// A set of bytes below 80, laid out for a byte shuffle: the low four bits choose a row, and the others a bit in it.
struct AsciiSet {
  alignas(16) std::array<std::uint8_t, 16> rows{};

  constexpr void add(std::uint8_t byte) noexcept { rows[byte & 15] |= static_cast<std::uint8_t>(1U << (byte >> 4)); }
  constexpr void remove(std::uint8_t byte) noexcept {
    rows[byte & 15] &= static_cast<std::uint8_t>(~(1U << (byte >> 4)));
  }
  [[nodiscard]] constexpr bool has(std::uint8_t byte) const noexcept {
    return (rows[byte & 15] >> (byte >> 4) & 1) != 0;
  }
};

}  // namespace charsift::simd
