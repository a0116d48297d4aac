#include "support/property.hpp"

#include <gtest/gtest.h>

#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/random_text.hpp"

namespace charsift::test {
namespace {

const Schedule reference{.chunks = {1}, .target = simd::Target::scalar};

Random any_random() {
  return Random(*rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>())));
}

// One of each kind of handler and table: each gets its own hundred cases.
class Codec : public testing::TestWithParam<Encoding> {};

TEST_P(Codec, DecodingDependsOnNoSplitBufferOrTarget) {
  EXPECT_TRUE(rc::check([encoding = GetParam()] {
    Random random = any_random();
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
    Random random = any_random();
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
    Random random = any_random();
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
                                         iso_2022_jp, shift_jis, euc_kr, ibm850, ibm037, armscii_8, euc_tw,
                                         shift_jisx0213, tscii, utf_7, utf_7_imap, cesu_8, scsu, bocu_1, hz_gb_2312,
                                         iso_2022_kr, iso_2022_cn_ext, iso_2022_jp_2, iso_2022_jp_3),
                         [](const auto& test) {
                           std::string text(name(test.param));
                           std::ranges::replace(text, '-', '_');
                           return text;
                         });

}  // namespace
}  // namespace charsift::test
