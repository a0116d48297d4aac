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
      // Drawn one by one, because compilers evaluate arguments in different orders.
      const std::size_t from = random() % input.size(), to = random() % input.size(), dropped = random() % 4;
      const std::string moved = input.substr(from, random() % 8);
      input.replace(to, dropped, moved + static_cast<char>(random()));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(fuzz_targets()), testing::PrintToStringParamName());

}  // namespace
}  // namespace charsift::test
