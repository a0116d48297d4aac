#include "support/property.hpp"

#include <gtest/gtest.h>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "core/utf8.hpp"

namespace charsift::test {
namespace {

const Schedule reference{.chunks = {1}, .target = simd::Target::scalar};

// Runs of markup and of one script, mostly of characters that the encoding holds, so that fast paths are entered.
std::string any_text(Encoding encoding, rc::Random& random) {
  constexpr std::pair<char32_t, char32_t> blocks[] = {
      {0x20, 0x7F},     {0x00, 0x100},    {0x80, 0x180},     {0x370, 0x460},     {0x5D0, 0x650},
      {0xE01, 0xE5B},   {0x2010, 0x2600}, {0x3000, 0x3100},  {0x4E00, 0x9FC0},   {0xAC00, 0xD7A4},
      {0xE000, 0xE870}, {0xF780, 0xF800}, {0xFF00, 0x10000}, {0x20000, 0x2A000}, {0x10FF00, 0x110000}};
  std::string text;
  const bool only_mappable = random.next() % 4 != 0;
  for (auto runs = random.next() % 24; runs > 0; --runs) {
    const auto [low, high] = blocks[random.next() % 3 == 0 ? 0 : random.next() % std::size(blocks)];
    for (auto length = random.next() % (random.next() % 2 == 0 ? 6 : 200); length > 0; --length) {
      const auto code_point = static_cast<char32_t>(low + random.next() % (high - low));
      if (!only_mappable || can_encode(encoding, code_point)) append_utf8(text, code_point);
    }
  }
  return text;
}

// Half the time changes nothing; otherwise overwrites, inserts and removes bytes.
std::string maybe_damaged(std::string bytes, rc::Random& random) {
  const std::string_view awkward = "\x1B$(BJI\x8E\x8F\x80\xFF\x81\x30\x39\xD8\xDC\xED\xF4\xC0\xA0\x7F";
  for (auto edits = random.next() % 2 == 0 ? 0 : 1 + random.next() % 30; edits > 0; --edits) {
    const char byte =
        random.next() % 2 == 0 ? awkward[random.next() % awkward.size()] : static_cast<char>(random.next());
    bytes.replace(random.next() % (bytes.size() + 1), random.next() % 2, random.next() % 2, byte);
  }
  return bytes;
}

rc::Random any_random() {
  return {*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()))};
}

// One of each kind of handler and table: each gets its own hundred cases.
class Codec : public testing::TestWithParam<Encoding> {};

TEST_P(Codec, DecodingDependsOnNoSplitBufferOrTarget) {
  EXPECT_TRUE(rc::check([encoding = GetParam()] {
    rc::Random random = any_random();
    const std::string bytes =
        maybe_damaged(encode(any_text(encoding, random), encoding, {OnUnmappable::html}).text, random);
    const DecodeOptions options{any_of(std::array{OnError::replace, OnError::fail}),
                                any_of(std::array{Bom::sniff, Bom::keep})};
    Decoder expected(encoding, options), actual(encoding, options);
    const std::string text = run_stage(expected, bytes, reference);
    RC_ASSERT(run_stage(actual, bytes, any_schedule()) == text);
    RC_ASSERT(actual.faults() == expected.faults());
    RC_ASSERT(valid_utf8_prefix(text).size() == text.size());
    RC_ASSERT(run_stage<std::u16string>(Decoder(encoding, options), bytes, any_schedule()) ==
              run_stage<std::u16string>(Decoder(Encoding::utf_8, {.bom = Bom::keep}), text, reference));
  }));
}

TEST_P(Codec, EncodingDependsOnNoSplitBufferOrTarget) {
  EXPECT_TRUE(rc::check([encoding = GetParam()] {
    rc::Random random = any_random();
    const std::string text = maybe_damaged(any_text(encoding, random), random);
    const EncodeOptions options{any_of(std::array{OnUnmappable::fail, OnUnmappable::html}), any_between(0, 1) == 1};
    Encoder expected(encoding, options), actual(encoding, options);
    RC_ASSERT(run_stage(actual, text, any_schedule()) == run_stage(expected, text, reference));
    RC_ASSERT(actual.faults() == expected.faults());
  }));
}

TEST_P(Codec, WorstCaseRoomIsEnoughAndRoundTripsHold) {
  EXPECT_TRUE(rc::check([encoding = GetParam()] {
    const TargetScope scope(any_of(simd::available_targets()));
    rc::Random random = any_random();
    const std::string text = any_text(encoding, random);
    Encoder encoder(encoding, {any_of(std::array{OnUnmappable::fail, OnUnmappable::html}), true});
    std::vector<char> out(encoder.max_output(text.size()).value());
    const Progress encoded = encoder.run(text, out, true);
    RC_ASSERT(encoded.status != Status::output_full);
    const std::string bytes(out.data(), encoded.written);
    if (encoder.faults().count == 0) RC_ASSERT(decode(bytes, encoding, {.bom = Bom::keep}).text == text);

    const std::string damaged = maybe_damaged(bytes, random);
    Decoder narrow(encoding), wide(encoding);
    out = std::vector<char>(narrow.max_output(damaged.size()).value());
    std::vector<char16_t> units(wide.max_output_utf16(damaged.size()).value());
    RC_ASSERT(narrow.run(damaged, out, true).status == Status::input_empty);
    RC_ASSERT(wide.run(damaged, units, true).status == Status::input_empty);
  }));
}

using enum Encoding;
INSTANTIATE_TEST_SUITE_P(, Codec,
                         testing::Values(utf_8, utf_16le, utf_16be, utf_32be, windows_1252, koi8_r, windows_1253,
                                         windows_874, x_user_defined, iso_8859_1, gbk, gb18030, big5, euc_jp,
                                         iso_2022_jp, shift_jis, euc_kr),
                         [](const auto& test) {
                           std::string text(name(test.param));
                           std::ranges::replace(text, '-', '_');
                           return text;
                         });

}  // namespace
}  // namespace charsift::test
