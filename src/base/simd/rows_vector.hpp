#pragma once

#include <span>

#include "base/simd/vector.hpp"

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// As `simd::add_rows`. Without `adds`, what `sums` held is overwritten.
template <bool adds>
HWY_INLINE void sum_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers,
                         std::span<std::int16_t> sums) {
  constexpr std::size_t step = width / 2;
  const hn::Rebind<std::int8_t, hn::ScalableTag<std::int16_t>> half;
  const auto weights = [&](std::size_t number, std::size_t lane) HWY_ATTR {
    return hn::PromoteTo(i16, hn::LoadU(half, table + number * sums.size() + lane));
  };
  const auto add_to = [&](auto sum, std::size_t lane) HWY_ATTR {
    hn::StoreU(adds ? hn::Add(sum, hn::LoadU(i16, &sums[lane])) : sum, i16, &sums[lane]);
  };
  std::size_t lane = 0;
  for (; lane + 4 * step <= sums.size(); lane += 4 * step) {
    auto first = hn::Zero(i16), second = first, third = first, fourth = first;
    for (const std::uint16_t number : numbers) {
      first = hn::Add(first, weights(number, lane));
      second = hn::Add(second, weights(number, lane + step));
      third = hn::Add(third, weights(number, lane + 2 * step));
      fourth = hn::Add(fourth, weights(number, lane + 3 * step));
    }
    add_to(first, lane);
    add_to(second, lane + step);
    add_to(third, lane + 2 * step);
    add_to(fourth, lane + 3 * step);
  }
  for (; lane < sums.size(); lane += step) {
    auto sum = hn::Zero(i16);
    for (const std::uint16_t number : numbers) sum = hn::Add(sum, weights(number, lane));
    add_to(sum, lane);
  }
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif
