#include "base/simd/scan.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "base/simd/dispatch.hpp"
#include "simd/guarded.hpp"

namespace charsift::test {
namespace {

// Null removes the variable.
void ask_for(const char* target) {
#ifdef _WIN32
  _putenv_s("CHARSIFT_SIMD", target != nullptr ? target : "");
#else
  target != nullptr ? setenv("CHARSIFT_SIMD", target, 1) : unsetenv("CHARSIFT_SIMD");
#endif
}

TEST(Dispatch, TakesTheNamedTargetOrElseTheBest) {
  for (const simd::Target target : simd::available_targets()) {
    ask_for(std::string(simd::name(target)).c_str());
    EXPECT_EQ(simd::choose_target(), target);
    EXPECT_EQ(simd::active_target(), target);
  }
  ask_for(CHARSIFT_X86 ? "neon" : "avx2");
  EXPECT_EQ(simd::choose_target(), simd::available_targets().back());
  ask_for(nullptr);
  EXPECT_EQ(simd::choose_target(), simd::available_targets().back());
}

#if CHARSIFT_NEON
TEST(Dispatch, HasNeonOnArm) { EXPECT_EQ(simd::available_targets().back(), simd::Target::neon); }
#elif defined(__wasm__)
TEST(Dispatch, HasSimd128InWebAssembly) { EXPECT_EQ(simd::available_targets().back(), simd::Target::simd128); }
#endif

TEST(Scan, FindsAByteAtEveryPosition) {
  Guarded memory;
  for (const simd::Target target : simd::available_targets()) {
    simd::force_target(target);
    for (std::size_t size = 0; size < 270; ++size) {
      for (std::size_t at = 0; at <= size; ++at) {
        std::string text(size, 'a');
        if (at < size) text[at] = '\x80';
        const std::string_view bytes = memory.copy(text, at % 2 != 0 ? Guarded::front : Guarded::back);
        ASSERT_EQ(simd::ascii_prefix(bytes), at) << simd::name(target);
        ASSERT_EQ(simd::plain_ascii_prefix(bytes), at) << simd::name(target);
        ASSERT_EQ(simd::find_high_byte(bytes, {.rows = {1}}), at) << simd::name(target);
        ASSERT_EQ(simd::count_byte(bytes, 'a'), size - (at < size)) << simd::name(target);
      }
    }
  }
}

TEST(Scan, FindsOnlyTheWantedHighByte) {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  for (const simd::Target target : simd::available_targets()) {
    simd::force_target(target);
    EXPECT_EQ(simd::find_high_byte(every_byte, {}), 256U);
    for (std::uint8_t low = 0; low < 0x80; ++low) {
      simd::AsciiSet wanted;
      wanted.add(low);
      EXPECT_EQ(simd::find_high_byte(every_byte, wanted), 0x80U + low) << simd::name(target);
    }
  }
}

TEST(Scan, KnowsWhichBytesArePlain) {
  for (const simd::Target target : simd::available_targets()) {
    simd::force_target(target);
    for (int byte = 0; byte < 256; ++byte) {
      const bool plain = (byte >= 0x20 && byte < 0x80) || byte == 9 || byte == 10 || byte == 12 || byte == 13;
      EXPECT_EQ(simd::plain_ascii_prefix(std::string(200, static_cast<char>(byte))), plain ? 200U : 0U) << byte;
    }
  }
}

}  // namespace
}  // namespace charsift::test
