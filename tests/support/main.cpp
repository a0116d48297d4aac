#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties run seeded, unless RC_PARAMS asks for another seed or more cases.
  setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
