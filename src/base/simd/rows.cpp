#include "base/simd/rows.hpp"

#include "base/simd/rows_vector.hpp"

namespace charsift::simd::scalar {
namespace {

void add_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers, std::span<std::int16_t> sums) noexcept {
  for (const std::uint16_t number : numbers) {
    const std::int8_t* row = table + number * sums.size();
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = static_cast<std::int16_t>(sums[i] + row[i]);
  }
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

void add_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers, std::span<std::int16_t> sums) noexcept {
  sum_rows<true>(table, numbers, sums);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

void add_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers, std::span<std::int16_t> sums) noexcept {
  CHARSIFT_DISPATCH(add_rows(table, numbers, sums));
}

}  // namespace charsift::simd
