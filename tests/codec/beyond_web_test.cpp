#include <gtest/gtest.h>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "charsift/encoder.hpp"
#include "support/property.hpp"

namespace charsift::test {
namespace {

using enum Encoding;
using namespace std::string_view_literals;

constexpr DecodeOptions strictly{OnError::fail, Bom::keep};

struct KnownText {
  Encoding encoding;
  std::string_view bytes, text;
};

void expect_reading(const KnownText& known) {
  for (const Schedule& schedule : every_schedule(known.bytes.size())) {
    EXPECT_EQ(run_stage(Decoder(known.encoding, strictly), known.bytes, schedule), known.text)
        << known.encoding << schedule;
  }
}

TEST(BeyondWeb, ReadsAndWritesKnownText) {
  const KnownText cases[] = {
      {utf_7, "Hi +Jjo!", "Hi ☺!"},
      {utf_7, "1+-+2D3esg-a+AH4-", "1+🚲a~"},
      {utf_7_imap, "~peter/&U,BTFw-/&-", "~peter/台北/&"},
      {cesu_8, "\xEF\xBB\xBF\xED\xA0\xBD\xED\xBA\xB2", "\uFEFF🚲"},
      {scsu, "\xD6l \x12\x9C\xBE", "Öl Мо"},
      {scsu, "\x0F\x4E\x2D\xE0\x0B\xE1\xED\xB2", "中🚲"},
      {bocu_1, "\xB1\xB2", "ab"},
      {bocu_1, "\xFB\xEE\x28", "\uFEFF"},
      {iso_2022_kr, "\x1B$)C\\\x0E\x30\x21\x0F", "\\가"},
      {iso_2022_cn, "\x1B$)A\x0EVP\x0F\n\x1B$*H\x1BN!!", "中\n乂"},
      {iso_2022_jp_2, "\x1B$(C0!\x1B.A\x1BN \x1B(B", "가\u00A0"},
      {iso_2022_jp_3, "\x1B$B$+\x1B$(O$w\x1B$(Q.!\x1B(B", "かか\u309A俱"},
      {iso_2022_jp_ext, "\x1B(I1\x1B(B", "ｱ"},
      {hz_gb_2312, "~{VP~}a~~", "中a~"},
      {ibm437, "\x1A\x1C\x7F\x82\xE6", "\x1A\x1C\x7Féµ"},
      {ibm864, "%", "%"},
      {ibm037, "\x4C\x6F\xA7\x94\x25\x15", "<?xm\n\u0085"},
      {ibm1140, "\x9F", "€"},
      {mac_central_europe, "\xFC\x97\x64\x90", "Łódź"},
      {viscii, "\x02\xAE", "Ẳệ"},
      {iso646_de, "Gr|~e", "Größe"},
      {euc_tw, "\xC4\xE3\x8E\xA2\xA1\xA1", "中乂"},
      {johab, "\\\xD0\x65", "\\한"},
      {shift_jisx0213, "\x82\xF5\x82\xA9\xF0\x40", "か\u309Aか𠂉"},
      {euc_jisx0213, "\xAB\xE5\xAB\xE4", "˩˥˩"},
      {big5_hkscs, "\x92\x5D\x88\x62\x88\x66", "哋Ê\u0304Ê"},
      {iso_6937, "caf\xC2\x65", "café"},
      {tscii, "\xA6\xB8\xA1\x82\xA6\x83\x87", "கொஸ்ரீஜெக்ஷ"},
  };
  for (const KnownText& known : cases) {
    expect_reading(known);
    for (const Schedule& schedule : every_schedule(known.text.size())) {
      EXPECT_EQ(run_stage(Encoder(known.encoding), known.text, schedule), known.bytes) << known.encoding << schedule;
    }
  }
}

TEST(BeyondWeb, ReadsWhatOtherWritersChoose) {
  const KnownText cases[] = {
      {utf_7, "A+ImIDkQ. ~\\ +ZeVnLIqe", "A≢Α. ~\\ 日本語"},
      {scsu, "\x0E\xD8\x3D\x0F\xDE\xB2\xF0\xE0\x00\xE8\xFB\xC1"sv, "🚲\uE000α"},
      {bocu_1, "\xFB\xEE\x28\xFF\xB1", "\uFEFFa"},
      {hz_gb_2312, "a~\nb~\r\nc~{~}", "abc"},
      {iso_2022_kr, "\x0E\x30\x21 \x30\x21\r\n0!", "가 가\r\n0!"},
      {iso_2022_jp_2, "\x1B$(AVP\x1B$@$+\x1B(J\\", "中か¥"},
      {euc_tw, "\x8E\xA1\xC4\xE3", "中"},
      {armscii_8, "\xA9\xB2", ".Ա"},
  };
  for (const KnownText& known : cases) expect_reading(known);
}

TEST(BeyondWeb, PlacesFaults) {
  const struct {
    Encoding encoding;
    std::string_view bytes, text;
    ByteRange where;
  } cases[] = {
      {ibm857, "ab\xE7z", "ab{malformed}z", {2, 3}},
      {utf_7, "ab\x80z", "ab{malformed}z", {2, 3}},
      {utf_7, "+Jjp-z", "{malformed}z", {1, 4}},
      {utf_7, "+2D0AYQ-", "{malformed}a", {1, 4}},
      {utf_7, "a+Jj", "a{malformed}", {2, 4}},
      {utf_7_imap, "&Jjo!", "{malformed}!", {1, 4}},
      {cesu_8, "a\xED\xA0\xBDz", "a{malformed}z", {1, 4}},
      {cesu_8, "a\xED\xA0\xBD", "a{malformed}", {1, 4}},
      {cesu_8, "a\xED\xBA\xB2z", "a{malformed}z", {1, 4}},
      {cesu_8, "a\xE2\x82<", "a{malformed}<", {1, 3}},
      {scsu, "\x0E\xD8\x3Dz", "{malformed}z", {0, 3}},
      {bocu_1, "\xD0\n", "{malformed}\n", {0, 1}},
      {hz_gb_2312, "a~{V", "a{malformed}", {3, 4}},
      {iso_2022_kr, "\x1B$Bz", "{malformed}$Bz", {0, 1}},
      {euc_tw, "\x8E\xA8\xA1\xA1<", "{malformed}<", {0, 4}},
      {euc_tw, "\x8E\xA2\xA1<", "{malformed}<", {0, 3}},
      {iso_6937, "\xC2<", "{malformed}<", {0, 1}},
  };
  for (const auto& [encoding, bytes, text, where] : cases) {
    for (const Schedule& schedule : every_schedule(bytes.size())) {
      Decoder decoder(encoding, strictly);
      EXPECT_EQ(run_stage(decoder, bytes, schedule), text) << encoding << schedule;
      EXPECT_EQ(decoder.faults(), (Faults{1, where, where})) << encoding << schedule;
    }
  }
}

TEST(BeyondWeb, DropsOneSignatureUnlessAskedToKeepIt) {
  for (const Encoding encoding : {utf_7, cesu_8, scsu, bocu_1}) {
    const std::string bytes = encode("\uFEFF\uFEFFя", encoding).text;
    EXPECT_EQ(decode(bytes, encoding, {.bom = Bom::strip}).text, "\uFEFFя") << encoding;
    EXPECT_EQ(decode(bytes, encoding, {.bom = Bom::keep}).text, "\uFEFF\uFEFFя") << encoding;
  }
}

TEST(BeyondWeb, TakesEbcdicsNewlineAsALineFeedOnRequest) {
  constexpr auto lf = EbcdicNewline::lf;
  EXPECT_EQ(decode("\x15\x81\x15\x25", ibm1047, {.ebcdic_newline = lf}).text, "\na\n\u0085");
  EXPECT_EQ(encode("\na\n\u0085", ibm1047, {.ebcdic_newline = lf}).text, "\x15\x81\x15\x25");
  EXPECT_EQ(decode("\x15%", ibm850, {.ebcdic_newline = lf}).text, "\x15%");
}

TEST(BeyondWeb, NeitherSkipsNorApproximates) {
  for (const Encoding encoding : {ibm437, ibm037, iso_2022_kr, hz_gb_2312, euc_tw}) {
    Encoder encoder(encoding);
    EXPECT_EQ(run_stage(encoder, "\u200B\uFE0F\xFF\uFF5F", {{1}}), "{unmappable}{unmappable}{malformed}{unmappable}");
    EXPECT_EQ(encoder.faults(), (Faults{4, {0, 3}, {7, 10}}));
    EXPECT_EQ(encoder.last_unmappable(), U'\uFF5F');
  }
}

TEST(BeyondWeb, WritesReferencesInTheEncodingItself) {
  const EncodeOptions references{OnUnmappable::html};
  EXPECT_EQ(decode(encode("a☺", ibm037, references).text, ibm037).text, "a&#9786;");
  EXPECT_EQ(encode("中☺", hz_gb_2312, references).text, "~{VP~}&#9786;");
  EXPECT_EQ(encode("か🚲", euc_jisx0213, references).text, "\xA4\xAB&#128690;");
  EXPECT_EQ(encode("☺", iso646_gb, references).status, Status::unmappable);
}

TEST(BeyondWeb, WhatCanBeWrittenComesBackEvenFromACopy) {
  for (const Encoding encoding : all_encodings()) {
    if (encoding <= utf_32le) continue;
    std::string text;
    for (char32_t c = 0; c < (is_single_byte(encoding) ? 0xF00 : 0x21000); c += c < 0x700 ? 1 : 37) {
      if (can_encode(encoding, c)) append_utf8(text, c);
    }
    const auto in_halves = [](auto stage, std::string_view in) {
      std::string out(in.size() * 8 + 16, '\0');
      const Progress first = stage.run(in.substr(0, in.size() / 2), std::span(out), false);
      auto copy = stage;
      const std::string rest = run_stage(stage, in.substr(first.read));
      EXPECT_EQ(run_stage(copy, in.substr(first.read)), rest);
      return out.substr(0, first.written) + rest;
    };
    EXPECT_TRUE(in_halves(Decoder(encoding, strictly), in_halves(Encoder(encoding), text)) == text) << encoding;
  }
}

TEST(Families, KnowWhereAsciiReadsAsItself) {
  std::string ascii = "\t\r\n";
  for (char c = ' '; c <= '~'; ++c) ascii += c;
  for (const Encoding encoding : all_encodings()) {
    EXPECT_EQ(extends_ascii(encoding), decode(ascii, encoding).text == ascii) << encoding;
  }
}

TEST(BeyondWeb, AnyEscapesGiveWellFormedTextWhereverChunksEnd) {
  EXPECT_TRUE(rc::check([] {
    for (const Encoding encoding : {utf_7, utf_7_imap, cesu_8, scsu, bocu_1, iso_2022_kr, iso_2022_cn_ext,
                                    iso_2022_jp_2, iso_2022_jp_3, hz_gb_2312, tscii}) {
      std::string bytes;
      for (std::size_t count = any_between(0, 30); count > 0; --count) {
        const std::string_view pieces[] = {"+",     "&",       "-",  "2D",   "3g",       "\x1B", "$)",   "A",
                                           "C",     "\x0E",    "~",  "\x0F", "{",        "\xD8", "\x10", "\x1B$*H",
                                           "\x1BN", "\x1B$(O", "$w", "\xA6", "\xED\xA0", "\xDC", "\xB8", "\x1B.F"};
        bytes += any_between(0, 2) == 0 ? std::string(1, static_cast<char>(any_between(0, 255))) : any_of(pieces);
      }
      Decoder whole(encoding), chunked = whole;
      const std::string text = run_stage(whole, bytes);
      RC_ASSERT(valid_utf8_prefix(text) == text);
      RC_ASSERT(run_stage(chunked, bytes, any_schedule()) == text);
      RC_ASSERT(chunked.faults() == whole.faults());
      RC_ASSERT(whole.faults().last.end <= bytes.size());
    }
  }));
}

}  // namespace
}  // namespace charsift::test
