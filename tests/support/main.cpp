#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties run seeded, unless RC_PARAMS asks for another seed or more cases.
  static char seeded[] = "RC_PARAMS=seed=1";
  if (std::getenv("RC_PARAMS") == nullptr) putenv(seeded);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
