#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/simd/text_set.hpp"

namespace charsift::simd {

struct QuickCheckTable {
  static constexpr std::uint8_t fails = 0xFF;
  /// For each code point up to U+FFFF: its combining class if the form allows it everywhere, else `fails`.
  std::array<std::uint8_t, 0x10000> ranks{};
  /// The first bytes, less 80, of the characters whose rank is not 0.
  AsciiSet leads;
};

/// The number of bytes of UTF-8 before the first character that fails the check, follows one of a higher class, or is
/// above U+FFFF. Ill-formed bytes may or may not end the count.
/// https://www.unicode.org/reports/tr15/#Detecting_Normalization_Forms
[[nodiscard]] std::size_t quick_check_prefix(std::string_view text, const QuickCheckTable& table) noexcept;

}  // namespace charsift::simd
