#pragma once

#include <cstddef>
#include <string_view>

#include "base/simd/text_set.hpp"

// Kernels that only read.
namespace charsift::simd {

/// The number of bytes before the first one above 7F.
[[nodiscard]] std::size_t ascii_prefix(std::string_view bytes) noexcept;

/// The number of bytes before the first that is none of 20-7F, tab, LF, FF and CR.
[[nodiscard]] std::size_t plain_ascii_prefix(std::string_view bytes) noexcept;

/// The place of the first byte above 7F whose low seven bits are in `wanted`, or the size.
[[nodiscard]] std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept;

[[nodiscard]] std::size_t count_byte(std::string_view bytes, char wanted) noexcept;

}  // namespace charsift::simd
