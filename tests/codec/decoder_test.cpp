#include "charsift/decoder.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "support/schedule.hpp"

namespace charsift::test {
namespace {

using namespace std::string_view_literals;
using enum Encoding;

TEST(Decoder, RecoversFromErrorsAsTheStandardSaysWhereverChunksEnd) {
  const struct {
    Encoding encoding;
    std::string_view bytes, text;
  } cases[] = {
      {utf_8, "\xF0\x90\x80", "\uFFFD"},
      {utf_8, "\xED\xA0\x80", "\uFFFD\uFFFD\uFFFD"},
      {utf_8, "\xE0\x80z", "\uFFFD\uFFFDz"},
      {utf_8, "\xF4\x90\x80\x80", "\uFFFD\uFFFD\uFFFD\uFFFD"},
      {utf_8, "\xF0\x9F\x9A\xB2\xE2\x82<", "🚲\uFFFD<"},
      {utf_16le, "\x3D\xD8\xB2\xDE", "🚲"},
      {utf_16le, "\x3D\xD8z\0"sv, "\uFFFDz"},
      {utf_16be, "\xD8\x3D\xDE", "\uFFFD"},
      {utf_16be, "\xDC\x00\x00z"sv, "\uFFFDz"},
      {utf_32le, "\xB2\xF6\x01\0\0\xD8\0\0z"sv, "🚲\uFFFD\uFFFD"},
      {utf_32be, "\0\x11\0\0\0\0\0z"sv, "\uFFFDz"},
      {windows_1252, "\x80\x81", "€\u0081"},
      {iso_8859_1, "\x80", "€"},
      {windows_1253, "\xAA\xE1", "\uFFFDα"},
      {x_user_defined, "a\x80\xFF", "a\uF780\uF7FF"},
      {replacement, "anything", "\uFFFD"},
      {replacement, "", ""},
      {euc_kr, "\xB0\xA1\xB0<\xB0\xFF\xB0", "가\uFFFD<\uFFFD\uFFFD"},
      {big5, "\x81@\x88\x62\x88\xA5", "\uFFFD@\u00CA\u0304\u00EA\u030C"},
      {shift_jis, "\\~\x80\xA0\xB1\xF0\x40\xFD", "\\~\u0080\uFFFDｱ\uE000\uFFFD"},
      {euc_jp, "\x8F\xA1z\xA4\xA2", "\uFFFDzあ"},
      {euc_jp, "\xB0\xFF\x8E\xB1\x8E\xE0\x8F\xB0\xA1", "\uFFFDｱ\uFFFD丂"},
      {gbk, "\x80\xA3\xA0\xA6\xD9", "€\u3000\uFE10"},
      {gb18030, "\x81\x30\x81\x41", "\uFFFD0\u4E04"},
      {gb18030, "\x81\x30\x81", "\uFFFD"},
      {gb18030, "\x81\x30z", "\uFFFD0z"},
      {gb18030, "\x82\x35\x90\x37\x81\x35\xF4\x37", "\u9FB4\uE7C7"},
      {gb18030, "\x84\x31\xA5\x30\xE3\x32\x9A\x35\xE3\x32\x9A\x36", "\uFFFD\U0010FFFF\uFFFD"},
      {iso_2022_jp, "\x1B(J\x1B(B", "\uFFFD"},
      {iso_2022_jp, "\x1B$", "\uFFFD$"},
      {iso_2022_jp, "\x1B(J\\~\x1B(I1\x1B$B$\"\n$\x1B(Bz\x0E", "¥‾ｱあ\uFFFD\uFFFDz\uFFFD"},
      {iso_2022_jp, "$\x1B(\x8E", "$\uFFFD(\uFFFD"},
      {iso_2022_jp, "\x1B$B\x1B$", "\uFFFD\uFFFD"},
  };
  for (const auto& [encoding, bytes, text] : cases) {
    for (const Schedule& schedule : every_schedule(bytes.size())) {
      EXPECT_EQ(run_stage(Decoder(encoding), bytes, schedule), text) << encoding << ", " << schedule;
    }
  }
}

TEST(Decoder, TreatsAByteOrderMarkAsAsked) {
  const struct {
    Encoding encoding;
    Bom bom;
    std::string_view bytes, text;
  } cases[] = {
      {koi8_r, Bom::sniff, "\xEF\xBB\xBFé", "é"},
      {utf_8, Bom::sniff, "\xFE\xFF\0z"sv, "z"},
      {utf_8, Bom::sniff, "\xFF\xFE\0\0"sv, "\0"sv},
      {utf_8, Bom::sniff, "\uFEFF\uFEFF", "\uFEFF"},
      {utf_32be, Bom::sniff, "\xFF\xFE\0\0z\0\0\0"sv, "z"},
      {windows_1252, Bom::sniff, "\xEF\xBB", "ï»"},
      {windows_1252, Bom::strip, "\xEF\xBB\xBF", "ï»¿"},
      {utf_8, Bom::strip, "\uFEFFz", "z"},
      {utf_8, Bom::keep, "\uFEFFz", "\uFEFFz"},
  };
  for (const auto& [encoding, bom, bytes, text] : cases) {
    for (const Schedule& schedule : every_schedule(bytes.size())) {
      EXPECT_EQ(run_stage(Decoder(encoding, {.bom = bom}), bytes, schedule), text) << encoding << ", " << schedule;
    }
  }
}

TEST(Decoder, LocatesErrorsFromTheStartOfTheStream) {
  const std::string_view bytes = "\uFEFFab\xE2\x82-\xF0\x9F";
  for (const Schedule& schedule : every_schedule(bytes.size())) {
    Decoder decoder(utf_8, {.on_error = OnError::fail});
    EXPECT_EQ(run_stage(decoder, bytes, schedule), "ab{malformed}-{malformed}");
    EXPECT_EQ(decoder.faults(), (Faults{2, {5, 7}, {8, 10}})) << schedule;
  }
}

TEST(Decoder, HasOneCallForms) {
  EXPECT_EQ(decode("\xCC\xE8\xF0", windows_1251).text, "Мир");
  EXPECT_EQ(decode_to_utf16("\x88\x62\x87\x45z", big5).text, u"\u00CA\u0304\U00027267z");
  const Result failed = decode("ab\xFFz", utf_8, {.on_error = OnError::fail});
  EXPECT_FALSE(failed.ok());
  EXPECT_EQ(failed.text, "ab");
  EXPECT_EQ(valid_utf8_prefix("né\xE2\x82"), "né");
}

TEST(Decoder, RefusesWhatItCannotDo) {
  EXPECT_FALSE(Decoder(utf_8).max_output(std::numeric_limits<std::size_t>::max() / 2));
}

}  // namespace
}  // namespace charsift::test
