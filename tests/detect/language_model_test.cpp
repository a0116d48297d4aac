#include "text/detect/language_model.hpp"

#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "base/simd/dispatch.hpp"
#include "text/detect/languages.hpp"
#include "text/detect/survey.hpp"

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

TEST(LanguageModel, TellsTheFurtherLanguagesToo) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"de", "Die Größe der Häuser überrascht mich"},
      {"hi", "आज मौसम बहुत अच्छा है और हम बाहर जा रहे हैं"},
      {"am", "ዛሬ የአየር ሁኔታው በጣም ጥሩ ነው"},
      {"ee", "Ŋutsu la ƒo nu tso eƒe dɔwɔwɔ ŋu"},
      {"az", "Bu gün hava çox gözəldir və biz gəzməyə gedirik"},
  };
  for (const auto& [tag, text] : cases) {
    const WideTextCosts costs = wide_text_costs(text);
    EXPECT_EQ(tag_of(costs.best_language()), tag);
    const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
    EXPECT_LT(static_cast<double>(costs.best()),
              1.4 * usual_cost(costs.best_language()) * static_cast<double>(characters))
        << text;
  }
}

TEST(LanguageModel, WideCostsComposeAndTakeNoBreakSpacesForSpaces) {
  EXPECT_EQ(wide_text_costs("Vie\u0302\u0323t cafe\u0301 \u1112\u1161\u11AB か\u3099").by_language,
            wide_text_costs("Việt café 한 が").by_language);
  EXPECT_EQ(wide_text_costs("w\u00A0domu").best(), wide_text_costs("w domu").best() + nats(3.5));
}

TEST(LanguageModel, GivesOneLanguageOrOneCharacterAlone) {
  for (const Language language : {*find_language("cs"), *find_language("szl")}) {
    EXPECT_EQ(piece_cost(U"Pr\u030Cíliš\u00A0moc", language, ' ', ' '),
              wide_piece_costs(U"Příliš\u00A0moc", ' ', ' ').by_language[language]);
  }
  EXPECT_LT(character_costs(U'的').best(), character_costs(U'龘').best());
  EXPECT_LT(character_costs(U'龘').best(), character_costs(0xE000).best());
  EXPECT_EQ(script_of(U'ж'), Script::cyrillic);
  EXPECT_NE(script_of(U'क'), script_of(U'ক'));
}

TEST(LanguageModel, GivesTheSameCostsOnEveryTarget) {
  const auto costs = [] {
    constexpr std::string_view text = "“Größe” 5 €, привет 日本語です हिंदी Việt";
    return std::tuple(text_costs(text, unknown_neighbour, unknown_neighbour).by_language,
                      wide_text_costs(text).by_language, detection::screen(text).costs);
  };
  simd::force_target(simd::Target::scalar);
  const auto plain = costs();
  for (const simd::Target target : simd::available_targets()) {
    simd::force_target(target);
    EXPECT_EQ(costs(), plain) << simd::name(target);
  }
}

TEST(LanguageModel, KnowsEachLanguagesLettersAndEncodings) {
  const Language polish = *find_language("pl");
  EXPECT_EQ(letters_of(polish), u"abcdefghijklmnoprstuwyzóąćęłńśźż");
  EXPECT_LT(encoding_cost(polish, Encoding::windows_1250).value(), encoding_cost(polish, Encoding::ibm852).value());
  EXPECT_FALSE(encoding_cost(polish, Encoding::windows_1251));
  EXPECT_TRUE(encoding_cost(*find_language("sw"), Encoding::iso_8859_1));
  EXPECT_FALSE(encoding_cost(*find_language("mi"), Encoding::windows_1257));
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
      {"RU", "ru"},
      {"pt-BR", "pt"},
      {"pl_PL.UTF-8", "pl"},
      {"nb", "no"},
      {"zh", "zh-Hans"},
      {"zh_tw", "zh-Hant"},
      {"zh-Hans-HK", "zh-Hans"},
      {"tlh", ""},
      {"hi_IN", "hi"},
      {"ar-latn", "ar-Latn"},
      {"", ""},
  };
  for (const auto& [typed, tag] : cases) EXPECT_EQ(tag_of(find_language(typed)), tag) << typed;
}

}  // namespace
}  // namespace charsift::model
