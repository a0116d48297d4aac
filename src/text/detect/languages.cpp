#include "text/detect/languages.hpp"

#include <span>

#include "base/ascii.hpp"
#include "text/detect/hints.hpp"

namespace charsift::model {
namespace {

struct EncodingShare {
  Encoding encoding;
  std::uint8_t cost;
};

struct LanguageFacts {
  std::u16string_view letters;
  double usual_nats;
  std::uint8_t cost;
  bool is_latin;
  std::uint16_t first_share, share_count;  // In `encoding_shares`.
};

#include "text/detect/languages.inc"

static_assert(std::size(language_facts) == language_count);

}  // namespace

double usual_cost(Language language) noexcept { return language_facts[language].usual_nats * nats(1); }

std::u16string_view letters_of(Language language) noexcept { return language_facts[language].letters; }

bool is_in_latin_script(Language language) noexcept { return language_facts[language].is_latin; }

int language_cost(Language language) noexcept { return language_facts[language].cost; }

std::optional<int> encoding_cost(Language language, Encoding encoding) noexcept {
  const LanguageFacts& facts = language_facts[language];
  const auto shares = std::span(encoding_shares).subspan(facts.first_share, facts.share_count);
  const auto found = std::ranges::find(shares, detection::decoder_of(encoding), &EncodingShare::encoding);
  return found == shares.end() ? std::nullopt : std::optional<int>(found->cost);
}

std::optional<Language> find_language(std::string_view tag) noexcept {
  const auto with_tag = [](std::string_view wanted) -> std::optional<Language> {
    for (Language language = 0; language < language_count; ++language) {
      if (equals_any_case(wanted, language_tags[language])) return language;
    }
    return std::nullopt;
  };
  if (const auto exact = tag.empty() ? std::nullopt : with_tag(tag)) return exact;
  std::string_view primary = take_until(tag, "-_.@");
  if (primary.empty()) return std::nullopt;
  if (equals_any_case(primary, "zh")) {
    primary = "zh-Hans";
    while (!tag.empty()) {
      tag.remove_prefix(1);
      const std::string_view part = take_until(tag, "-_.@");
      if (equals_any_case(part, "Hans")) break;
      for (const std::string_view traditional : {"Hant", "TW", "HK", "MO"}) {
        if (equals_any_case(part, traditional)) primary = "zh-Hant";
      }
    }
  }
  constexpr char synonyms[][2][3] = {{"nb", "no"}, {"in", "id"}, {"ji", "yi"},
                                     {"iw", "he"}, {"mo", "ro"}, {"sh", "hr"}};
  for (const auto& [other, known] : synonyms) {
    if (equals_any_case(primary, other)) primary = known;
  }
  return with_tag(primary);
}

}  // namespace charsift::model
