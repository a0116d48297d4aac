#include "base/simd/scan.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/simd/dispatch.hpp"
#include "base/simd/utf8_shape.hpp"
#include "simd/twins.hpp"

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

TEST(Scan, CopiesAllOfThePlainStart) {
  const auto copy = [](std::string_view in, std::span<char> out) {
    const std::size_t size = simd::copy_plain_ascii(in, out.data());
    return std::pair(size, size);
  };
  simd::test::for_each_seed(600, [&] {
    std::string plain(simd::test::any_between(0, 700), ' ');
    for (char& c : plain) c = simd::test::any_of(std::string_view("abcdefg <>\n\t"));
    const std::string ends[] = {"", "~", "\x80", "\x1B" + plain};
    const std::string text = plain + simd::test::any_of(ends);
    EXPECT_EQ(simd::test::compare_with_twin(text, text.size(), copy).second, plain);
  });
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

std::vector<std::uint32_t> run_edges(std::string_view text, simd::Target target) {
  static Guarded input, output;
  const simd::test::Using scope(target);
  const std::span<char> room = output.room((text.size() + 8) * sizeof(std::uint32_t), Guarded::back);
  auto* const edges = reinterpret_cast<std::uint32_t*>(room.data());
  const std::string_view bytes = input.copy(text, text.size() % 2 != 0 ? Guarded::front : Guarded::back);
  return {edges, edges + simd::list_run_edges(bytes, edges)};
}

TEST(Scan, ListsRunsAsTheScalarTwinDoes) {
  EXPECT_EQ(run_edges(" é é  éaé ", simd::Target::scalar), (std::vector<std::uint32_t>{1, 6, 8, 10, 11, 13}));
  simd::test::for_each_seed(3000, [] {
    using simd::test::any_between;
    const std::string_view bytes = simd::test::any_of(std::array{"\xE9 ", "\xE9\x80\xFF a",
                                                                 "\xE9"
                                                                 "a",
                                                                 "\xE9 aaaaaaaaa"});
    std::string text(any_between(0, 3) == 0 ? 64 * any_between(0, 4) : any_between(0, 300), ' ');
    for (char& byte : text) byte = simd::test::any_of(bytes);
    for (const simd::Target target : simd::test::vector_targets()) {
      EXPECT_EQ(run_edges(text, target), run_edges(text, simd::Target::scalar)) << simd::name(target);
    }
  });
}

TEST(Scan, FindsWhatTheScalarTwinsFind) {
  Guarded memory;
  simd::test::for_each_seed(3000, [&] {
    using simd::test::any_between;
    constexpr std::string_view rare[] = {"~",        "<",        "<m",   "<M",   "<\r", "\x08",
                                         "\x0B",     "\x0E",     "\x1F", "\x7F", "é",   "\xC1\x80",
                                         "\xF4\xBF", "\xF5\x80", "\xC2", "\x80", "\xFE"};
    std::string text;
    const std::size_t size = any_between(0, any_between(0, 3) == 0 ? 3000 : 200), rarity = any_between(0, 300);
    while (text.size() < size) text += any_between(0, rarity) == 0 ? simd::test::any_of(rare) : "m";
    const std::string_view bytes = memory.copy(text, size % 2 != 0 ? Guarded::front : Guarded::back);
    const auto answers = [bytes](simd::Target target) {
      const simd::test::Using scope(target);
      std::vector all{simd::plain_ascii_before_tilde(bytes), simd::find_control(bytes),
                      simd::find_tag_start(bytes, 'm'), simd::find_ascii_before_utf8(bytes)};
      const simd::Utf8Shape shape = simd::utf8_shape(bytes);
      all.insert(all.end(), {shape.characters, shape.highest_byte});
      simd::HighPlaces high;
      simd::list_high_bytes(bytes, high);
      all.insert(all.end(), high.places.data(), high.places.data() + std::min(high.count, simd::HighPlaces::enough));
      return all;
    };
    for (const simd::Target target : simd::test::vector_targets()) {
      EXPECT_EQ(answers(target), answers(simd::Target::scalar)) << simd::name(target);
    }
  });
  EXPECT_EQ(simd::plain_ascii_before_tilde("a\n~"), 2U);
  EXPECT_EQ(simd::utf8_shape("aé€"), (simd::Utf8Shape{3, 0xE2}));
  EXPECT_EQ(simd::find_control("\t\v\r\x1B"), 3U);
  EXPECT_EQ(simd::find_tag_start("<a><Meta", 'm'), 3U);
  EXPECT_EQ(simd::find_ascii_before_utf8("\xE9é aé"), 4U);
}

}  // namespace
}  // namespace charsift::test
