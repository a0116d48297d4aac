#include <gtest/gtest.h>

#include <random>

#include "fuzz/target.hpp"

namespace charsift::test {

std::ostream& operator<<(std::ostream& stream, const FuzzTarget& target) { return stream << target.name; }

namespace {

class Fuzz : public testing::TestWithParam<FuzzTarget> {};

TEST_P(Fuzz, HoldsOnItsSeedsAndOnMutationsOfThem) {
  std::mt19937 random(1);
  for (std::string input : seed_inputs(GetParam(), 100)) {
    for (int round = 0; round < 4; ++round) {
      ASSERT_NO_THROW(GetParam().run(FuzzInput(input))) << testing::PrintToString(input);
      const std::string moved = input.substr(random() % input.size(), random() % 8);
      input.replace(random() % input.size(), random() % 4, moved + static_cast<char>(random()));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(fuzz_targets()), testing::PrintToStringParamName());

}  // namespace
}  // namespace charsift::test
