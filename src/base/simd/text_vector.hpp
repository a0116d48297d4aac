#pragma once

#include "base/simd/text_set.hpp"
#include "base/simd/vector.hpp"

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

HWY_INLINE Bytes high_halves(Bytes bytes) { return hn::ShiftRight<4>(bytes); }
HWY_INLINE Bytes low_halves(Bytes bytes) { return hn::And(bytes, splat(15)); }

/// `rows` is `load_table` of an `AsciiSet`. Bytes above 7F are in no set.
HWY_INLINE ByteMask is_outside(Bytes bytes, Bytes rows) {
  alignas(16) static constexpr std::uint8_t bit_of_column[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes bit = hn::TableLookupBytes(load_table(bit_of_column), high_halves(bytes));
  return is_byte(hn::And(hn::TableLookupBytes(rows, low_halves(bytes)), bit), 0);
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif
