#include "base/simd/rows.hpp"

#include "base/simd/vector.hpp"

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
  constexpr std::size_t step = width / 2;
  const hn::Rebind<std::int8_t, hn::ScalableTag<std::int16_t>> half;
  const auto weights = [&](std::size_t number, std::size_t lane) HWY_ATTR {
    return hn::PromoteTo(i16, hn::LoadU(half, table + number * sums.size() + lane));
  };
  const auto add_to = [&](auto sum, std::size_t lane)
                          HWY_ATTR { hn::StoreU(hn::Add(sum, hn::LoadU(i16, &sums[lane])), i16, &sums[lane]); };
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

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

void add_rows(const std::int8_t* table, std::span<const std::uint16_t> numbers, std::span<std::int16_t> sums) noexcept {
  CHARSIFT_DISPATCH(add_rows(table, numbers, sums));
}

}  // namespace charsift::simd
