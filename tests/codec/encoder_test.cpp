#include "charsift/encoder.hpp"

#include <gtest/gtest.h>

#include "support/schedule.hpp"

namespace charsift::test {
namespace {

using namespace std::string_view_literals;
using enum Encoding;

struct Case {
  Encoding encoding;
  std::string_view text, bytes;
};

void expect_all(EncodeOptions options, std::initializer_list<Case> cases) {
  for (const auto& [encoding, text, bytes] : cases) {
    for (const Schedule& schedule : every_schedule(text.size())) {
      EXPECT_EQ(run_stage(Encoder(encoding, options), text, schedule), bytes) << encoding << ", " << schedule;
    }
  }
}

TEST(Encoder, WritesWhatABrowserWrites) {
  expect_all({.on_unmappable = OnUnmappable::html},
             {
                 {windows_1252, "€Ж🚲", "\x80&#1046;&#128690;"},
                 {shift_jis, "¥‾−ｱ\u0080\uE000", "\\~\x81\x7C\xB1\x80&#57344;"},
                 {euc_jp, "¥ｱ丂", "\\\x8E\xB1&#19970;"},
                 {big5, "十═", "\xA4\x51\xF9\xF9"},
                 {gbk, "€\uE78D\uE5E5🚲", "\x80\xA6\xD9&#58853;&#128690;"},
                 {gb18030, "€\uE7C7\u3000\U0010FFFF", "\xA2\xE3\x81\x35\xF4\x37\xA1\xA1\xE3\x32\x9A\x35"},
                 {iso_2022_jp, "¥a\\", "\x1B(J\\a\x1B(B\\"},
                 {iso_2022_jp, "ｱ🚲あ", "\x1B$B%\"\x1B(B&#128690;\x1B$B$\"\x1B(B"},
                 {iso_2022_jp, "‾\x1B", "\x1B(J~&#65533;\x1B(B"},
                 {x_user_defined, "\uF780", "\x80"},
                 {replacement, "é", "é"},
                 {utf_16le, "z🚲", "z\0\x3D\xD8\xB2\xDE"sv},
                 {utf_16be, "z🚲", "\0z\xD8\x3D\xDE\xB2"sv},
                 {utf_32be, "🚲", "\0\x01\xF6\xB2"sv},
             });
}

TEST(Encoder, WritesOnlyWhatAStrictNameHolds) {
  expect_all({}, {
                     {us_ascii, "aé", "a{unmappable}"},
                     {iso_8859_1, "é€\u0080", "\xE9{unmappable}\x80"},
                     {iso_8859_9, "ğ’", "\xF0{unmappable}"},
                     {iso_8859_11, "ก\u00A0…", "\xA1\xA0{unmappable}"},
                     {tis_620, "ก\u00A0\u0081", "\xA1{unmappable}{unmappable}"},
                 });
}

TEST(Encoder, CanRefuseWhatWouldNotReadBack) {
  expect_all({.round_trip = true}, {
                                       {iso_8859_1, "\u0092é", "{unmappable}\xE9"},
                                       {shift_jis, "¥−", "{unmappable}{unmappable}"},
                                       {gb18030, "\uE78D\uFE10", "{unmappable}\xA6\xD9"},
                                       {iso_2022_jp, "あｱ¥", "\x1B$B$\"\x1B(B{unmappable}\x1B(J\\\x1B(B"},
                                   });
  EXPECT_TRUE(can_encode(shift_jis, U'あ'));
  EXPECT_FALSE(can_encode(shift_jis, U'¥'));
  EXPECT_FALSE(can_encode(utf_8, 0xD800));
}

TEST(Encoder, LocatesFaults) {
  const std::string_view text = "aЖ\xFFé\xC3";
  for (const Schedule& schedule : every_schedule(text.size())) {
    Encoder encoder(windows_1252);
    EXPECT_EQ(run_stage(encoder, text, schedule), "a{unmappable}{malformed}\xE9{malformed}");
    EXPECT_EQ(encoder.faults(), (Faults{3, {1, 3}, {6, 7}}));
    EXPECT_EQ(encoder.last_unmappable(), U'Ж');
  }
}

}  // namespace
}  // namespace charsift::test
