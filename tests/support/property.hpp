#pragma once

#include <rapidcheck.h>

#include <cstddef>
#include <vector>

#include "support/schedule.hpp"

// Generators for use inside `rc::check`.
namespace charsift::test {

/// Any number from `low` to `high`, both included, whatever the size of the test case.
inline std::size_t any_between(std::size_t low, std::size_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <typename List>
auto any_of(const List& list) {
  return *(std::begin(list) + any_between(0, std::size(list) - 1));
}

inline Schedule any_schedule() {
  Schedule schedule{.output = Stage::min_output + any_between(0, any_between(0, 1) == 0 ? 80 : 5000),
                    .target = any_of(simd::available_targets())};
  const std::size_t longest = any_between(0, 1) == 0 ? 5 : 700;
  for (std::size_t count = any_between(0, 5); count > 0; --count) schedule.chunks.push_back(any_between(1, longest));
  return schedule;
}

}  // namespace charsift::test
