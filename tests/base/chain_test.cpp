#include <gtest/gtest.h>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/schedule.hpp"

namespace charsift::test {
namespace {

TEST(Chain, KeepsTextAndFaultsInOrder) {
  const std::string_view bytes = "あ\xFF-🚲あ";
  for (const Schedule& schedule : every_schedule(bytes.size())) {
    Chain stages = chain(Decoder(Encoding::utf_8, {.on_error = OnError::fail}), Encoder(Encoding::utf_8),
                         Encoder(Encoding::iso_2022_jp));
    EXPECT_EQ(run_stage(stages, bytes, schedule), "\x1B$B$\"{malformed}\x1B(B-{unmappable}\x1B$B$\"\x1B(B") << schedule;
    EXPECT_EQ(stages.faults().first, (ByteRange{3, 4}));
    EXPECT_EQ(stages.stage(2).faults().count, 1U);
  }
}

TEST(Chain, CarriesMoreThanItsBuffersHold) {
  const std::string bytes(100'000, '\xE9');
  for (const Schedule& schedule : some_schedules()) {
    EXPECT_EQ(run_stage(chain(Decoder(Encoding::koi8_r), Encoder(Encoding::windows_1251)), bytes, schedule),
              std::string(bytes.size(), '\xC8'));
  }
}

}  // namespace
}  // namespace charsift::test
