#include <gtest/gtest.h>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "support/property.hpp"
#include "text/unicode/foreign_codec.hpp"
#include "text/unicode/transliterate.hpp"

namespace charsift::test {
namespace {

using enum Encoding;

std::vector<Encoding> foreign_encodings() {
  std::vector<Encoding> list;
  std::ranges::remove_copy_if(all_encodings(), std::back_inserter(list), is_built_in);
  return list;
}

TEST(ForeignCodec, ReadsAndWritesKnownText) {
  const struct {
    Encoding encoding;
    std::string_view bytes, text;
  } cases[] = {
      {utf_7, "Hi +Jjo!", "Hi ☺!"},
      {cesu_8, "\xEF\xBB\xBF\xED\xA0\xBD\xED\xBA\xB2", "\uFEFF🚲"},
      {scsu, "\xD6l \x12\x9C\xBE", "Öl Мо"},
      {bocu_1, "\xB1\xB2", "ab"},
      {iso_2022_kr, "\x1B$)C\\\x0E\x30\x21\x0F", "\\가"},
      {iso_2022_cn, "\x1B$)A\x0EVP\x0F", "中"},
      {hz_gb_2312, "~{VP~}a~~", "中a~"},
      {ibm437, "\x1A\x1C\x7F\x82\xE6", "\x1A\x1C\x7Féµ"},
      {ibm850, "\x1A\x1C\x7F\x9B", "\x1A\x1C\x7Fø"},
      {ibm037, "\x4C\x6F\xA7\x94\x25", "<?xm\n"},
      {ibm1140, "\x9F", "€"},
  };
  for (const auto& [encoding, bytes, text] : cases) {
    for (const Schedule& schedule : every_schedule(text.size())) {
      EXPECT_EQ(run_stage(ForeignDecoder(encoding, OnError::fail), bytes, schedule), text) << encoding << schedule;
      EXPECT_EQ(run_stage(ForeignEncoder(encoding), text, schedule), bytes) << encoding << schedule;
    }
  }
}

TEST(ForeignDecoder, PlacesFaults) {
  const struct {
    Encoding encoding;
    std::string_view bytes, text;
    ByteRange where;
  } cases[] = {
      {ibm857, "ab\xE7z", "ab{malformed}z", {2, 3}},       {utf_7, "ab\x80z", "ab{malformed}z", {2, 3}},
      {cesu_8, "a\xED\xA0\xBDz", "a{malformed}z", {1, 4}}, {cesu_8, "a\xED\xA0\xBD", "a{malformed}", {1, 4}},
      {cesu_8, "a\xED\xBA\xB2z", "a{malformed}z", {1, 4}}, {cesu_8, "a\xE2\x82<", "a{malformed}<", {1, 3}},
      {hz_gb_2312, "a~{V", "a{malformed}", {3, 4}},
  };
  for (const auto& [encoding, bytes, text, where] : cases) {
    for (const Schedule& schedule : every_schedule(bytes.size())) {
      ForeignDecoder decoder(encoding, OnError::fail);
      EXPECT_EQ(run_stage(decoder, bytes, schedule), text) << encoding << schedule;
      EXPECT_EQ(decoder.faults(), (Faults{1, where, where})) << encoding << schedule;
    }
  }
}

TEST(ForeignEncoder, NeitherSkipsNorApproximates) {
  for (const Encoding encoding : {ibm437, ibm037, iso_2022_kr, hz_gb_2312}) {
    ForeignEncoder encoder(encoding);
    const std::string text = run_stage(encoder, "\u200B\uFE0F\xFF\uFF5F", {{1}});
    EXPECT_TRUE(text.starts_with("{unmappable}{unmappable}{malformed}{unmappable}")) << encoding;
    EXPECT_EQ(encoder.faults(), (Faults{4, {0, 3}, {7, 10}}));
    EXPECT_EQ(encoder.last_unmappable(), U'\uFF5F');
  }
}

TEST(ForeignCodec, WhatIsHeldComesBackEvenFromACopy) {
  for (const Encoding encoding : foreign_encodings()) {
    ForeignEncoder encoder(encoding);
    std::string text;
    for (char32_t c = 0; c < 0x21000; c += c < 0x700 ? 1 : 37) {
      if (encoder.holds(c)) append_utf8(text, c);
      EXPECT_TRUE(!is_ascii(c) || encoding < ibm437 || is_ebcdic(encoding) || encoder.holds(c)) << encoding;
    }
    const auto in_halves = [](auto stage, std::string_view in) {
      std::string out(in.size() * 4 + 16, '\0');
      const Progress first = stage.run(in.substr(0, in.size() / 2), out, false);
      auto copy = stage;
      const std::string rest = run_stage(stage, in.substr(first.read));
      stage = copy;
      EXPECT_EQ(run_stage(stage, in.substr(first.read)), rest);
      return out.substr(0, first.written) + rest;
    };
    EXPECT_TRUE(in_halves(ForeignDecoder(encoding, OnError::fail), in_halves(encoder, text)) == text) << encoding;
  }
}

TEST(ForeignDecoder, AnyBytesGiveWellFormedTextWhereverChunksEnd) {
  EXPECT_TRUE(rc::check([] {
    for (const Encoding encoding : {utf_7, cesu_8, scsu, bocu_1, iso_2022_kr, iso_2022_cn_ext, hz_gb_2312, ibm869}) {
      std::string bytes;
      for (std::size_t count = any_between(0, 30); count > 0; --count) {
        const std::string_view pieces[] = {"+", "-",    "2D",   "3g", "\x1B", "$)",      "A",
                                           "C", "\x0E", "\x0F", "~",  "{",    "\xED\xA0"};
        bytes += any_between(0, 2) == 0 ? std::string(1, static_cast<char>(any_between(0, 255))) : any_of(pieces);
      }
      ForeignDecoder whole(encoding, OnError::replace), chunked = whole;
      const std::string text = run_stage(whole, bytes);
      RC_ASSERT(valid_utf8_prefix(text) == text);
      RC_ASSERT(run_stage(chunked, bytes, any_schedule()) == text);
      RC_ASSERT(chunked.faults() == whole.faults());
      RC_ASSERT(whole.faults().last.end <= bytes.size());
    }
  }));
}

TEST(Approximate, ChangesOnlyWhatTheTargetLacks) {
  const struct {
    Encoding target;
    std::string_view text, spelling;
  } cases[] = {
      {us_ascii, "“Příliš” ‘Łódź’ – Straße…", "\"Prilis\" 'Lodz' - Strasse..."},
      {us_ascii, "ﬁn\u00A0•\u2009œ Æ 1½ €５", "fin * oe AE 1 1/2 EUR5"},
      {us_ascii, "a\u200B\u00AD\u0301b", "ab"},
      {us_ascii, "Жуков λόγος 한 か ٣", "Zhukov logos han ka 3"},
      {us_ascii, "🚲中\uFFFD\u0081∉", "?????"},
      {iso_8859_1, "Việt ǖ é\u202F«", "Viêt ü é\u00A0«"},
      {iso_8859_2, "șț", "şţ"},
      {koi8_r, "ѝ", "и"},
  };
  for (const auto& item : cases) {
    std::string spelling;
    for (std::string_view rest = item.text; !rest.empty();) {
      const auto holds = [&](char32_t c) { return can_encode(item.target, c); };
      spelling += unicode::approximate(take_code_point(rest), holds).value_or("?");
    }
    EXPECT_EQ(spelling, item.spelling);
  }
}

}  // namespace
}  // namespace charsift::test
