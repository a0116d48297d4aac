#include "text/detect/language_model.hpp"

#include <gtest/gtest.h>

#include <string>

namespace charsift::model {
namespace {

std::string_view tag_of(std::optional<Language> language) { return language ? language_tags[*language] : ""; }

TEST(LanguageModel, PrefersTextToItsGarbledForms) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"café", "cafÃ©"},           {"It’s", "Itâ€™s"}, {"привет", "ïðèâåò"}, {"привет", "РТЙЧЕФ"}, {"Größe", "GrˆﬂE"},
      {"日本語", "譌･譛ｬ隱"},      {"£5", "Ł5"},       {"a…", "a\u0085"},    {"Łódź", "£ód¼"},     {"😀", "ðŸ˜€"},
      {"हिंदी", "à¤¹à¤¿à¤‚à¤¦à¥€"},
  };
  for (const auto& [right, garbled] : cases) EXPECT_LT(text_costs(right).best(), text_costs(garbled).best()) << right;
}

TEST(LanguageModel, TellsTheLanguage) {
  EXPECT_EQ(tag_of(text_costs("the weather was fine").best_language()), "en");
  EXPECT_EQ(tag_of(text_costs("příliš mnoho věcí").best_language()), "cs");
  EXPECT_EQ(tag_of(text_costs("ЩО ВІДБУВАЄТЬСЯ").best_language()), "uk");
  EXPECT_EQ(tag_of(text_costs(U"這個問題很難").best_language()), "zh-Hant");
}

TEST(LanguageModel, CostsAddUpOverTextOfAnyLength) {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "größer ";
  EXPECT_EQ(text_costs(text).best(), 5000 * text_costs("größer ").best());
  EXPECT_EQ(text_costs("").best(), 0);
  EXPECT_EQ(text_costs(std::u32string(5000, U'\uFFFD')).best(), 5000 * nats(21));
}

TEST(LanguageModel, ForgivesAWordThatIsCut) {
  const Language russian = *find_language("ru");
  EXPECT_LT(text_costs("ывающ", unknown_neighbour, unknown_neighbour).by_language[russian] + nats(5),
            text_costs("ывающ").by_language[russian]);
}

TEST(LanguageModel, FindsLanguagesByTagOrLocale) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"RU", "ru"},         {"pt-BR", "pt"},           {"pl_PL.UTF-8", "pl"}, {"nb", "no"}, {"zh", "zh-Hans"},
      {"zh_tw", "zh-Hant"}, {"zh-Hans-HK", "zh-Hans"}, {"tlh", ""},           {"", ""},
  };
  for (const auto& [typed, tag] : cases) EXPECT_EQ(tag_of(find_language(typed)), tag) << typed;
}

}  // namespace
}  // namespace charsift::model
