#pragma once

#include <cstdint>
#include <span>

namespace charsift::simd {

/// `table` is rows of `sums.size()` weights, which is a multiple of 16. Adds those with the given numbers to `sums`.
void add_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers, std::span<std::int16_t> sums) noexcept;

}  // namespace charsift::simd
