#include <gtest/gtest.h>

#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "text/unicode/transliterate.hpp"

namespace charsift::test {
namespace {

using enum Encoding;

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
