#include "jobs/migrate/verify.hpp"

#include <gtest/gtest.h>

namespace charsift::migration {
namespace {

TEST(Verify, AcceptsOnlyTheOldTextWithThePlannedEdits) {
  const Edit edits[] = {{{3, 9}, "UTF-8"}};
  const std::string replaced[] = {"latin1"};
  const auto accepts = [&](std::string_view after) {
    return has_same_text("\xE9=latin1;\xE0\r\n", Encoding::windows_1252, after, edits, replaced);
  };
  EXPECT_TRUE(accepts("é=UTF-8;à\r\n"));
  for (const std::string_view wrong :
       {"é=latin1;à\r\n", "è=UTF-8;à\r\n", "é=UTF-8;à\n", "é=UTF-8;\xE0\r\n", "é=UTF-8;à\r\n ", "é", ""})
    EXPECT_FALSE(accepts(wrong)) << wrong;
}

TEST(Verify, KnowsCharactersWithTwoSpellingsButNoLostOnes) {
  EXPECT_TRUE(has_same_text("\xEE\xE0", Encoding::shift_jis, "髙", {}, {}));
  EXPECT_TRUE(has_same_text("\xFB\xFC", Encoding::shift_jis, "髙", {}, {}));
  EXPECT_FALSE(has_same_text("a\x82", Encoding::shift_jis, "a\uFFFD", {}, {}));
  EXPECT_FALSE(has_same_text("a\x82", Encoding::shift_jis, "a", {}, {}));
}

TEST(Verify, WithoutAnEncodingOnlyTheMarkMayGo) {
  EXPECT_TRUE(has_same_text("\uFEFFa\xE9", std::nullopt, "a\xE9", {}, {}));
  EXPECT_FALSE(has_same_text("a\xE9", std::nullopt, "aé", {}, {}));
}

}  // namespace
}  // namespace charsift::migration
