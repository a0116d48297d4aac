#pragma once

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/simd/dispatch.hpp"
#include "simd/guarded.hpp"

// The tests of this folder are also cross-compiled for Arm, so they use no library but GoogleTest.
namespace charsift::simd::test {

using charsift::test::Guarded;

/// Uses a target for as long as it lives.
class Using {
 public:
  explicit Using(Target target) { force_target(target); }
  Using(const Using&) = delete;
  Using& operator=(const Using&) = delete;
  ~Using() { force_target(before_); }

 private:
  Target before_ = active_target();
};

/// All but `scalar`. A program that emulates `avx512` tests only that, and needs only AVX2 for it.
inline std::vector<Target> vector_targets() {
  std::vector<Target> targets = available_targets();
  std::erase(targets, Target::scalar);
#ifdef CHARSIFT_AVX512
  if (!targets.empty()) return {Target::avx512};
#endif
  return targets;
}

inline std::mt19937 random_source;

/// Both ends included.
inline std::size_t any_between(std::size_t low, std::size_t high) { return low + random_source() % (high - low + 1); }

template <typename List>
const auto& any_of(const List& list) {
  return list[any_between(0, std::size(list) - 1)];
}

/// Runs `check` once for each seed, until it fails.
template <typename Check>
void for_each_seed(unsigned count, Check check) {
  for (unsigned seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    random_source.seed(seed);
    check();
  }
}

/// Expects each target to give what the scalar twin gives, with both buffers against a guard page. `kernel(in, out)`
/// returns what it has `read` and `written`. Returns the twin's.
template <typename Kernel>
std::pair<std::size_t, std::string> compare_with_twin(std::string_view text, std::size_t room, Kernel kernel) {
  static Guarded input, output;
  const auto run_on = [&](Target target, Guarded::Side side) {
    const Using scope(target);
    const std::span<char> out = output.room(room, side);
    std::ranges::fill(out, '?');
    const auto [read, written] = kernel(input.copy(text, side), out);
    return std::pair(read, std::string(out.data(), written));
  };
  const auto expected = run_on(Target::scalar, Guarded::back);
  for (const Target target : vector_targets()) {
    for (const Guarded::Side side : {Guarded::front, Guarded::back}) {
      EXPECT_EQ(run_on(target, side), expected) << name(target) << ", room " << room;
    }
  }
  return expected;
}

}  // namespace charsift::simd::test
