#include "repair/cost.hpp"

#include <climits>

#include "core/ascii.hpp"

namespace charsift::repair {
namespace {

template <typename Costs>
int lowest(const Costs& costs, std::string_view languages) noexcept {
  if (languages.empty()) return static_cast<int>(costs.best());
  int best = INT_MAX;
  while (!languages.empty()) {
    const std::string_view tag = take_until(languages, " ");
    take_prefix(languages, " ");
    for (model::Language language = model::latin_language_count; language < model::language_count; ++language) {
      if (model::language_tags[language][0] != tag[0] || model::language_tags[language] != tag) continue;
      best = std::min(best, static_cast<int>(costs.by_language[language]));
    }
  }
  return best;
}

}  // namespace

int word_cost(std::u32string_view word, char32_t before, char32_t after, std::string_view languages) noexcept {
  if (word.size() <= model::longest_piece) return lowest(model::piece_costs(word, before, after), languages);
  return lowest(model::text_costs(word, before, after), languages);
}

int rarity(char32_t character) noexcept {
  if (character < U'ſ' || character >= 0x900) return 0;
  if (character == U'ſ') return nats(14);
  // Vietnamese, Romanian, Azerbaijani, Uzbek and Ukrainian need these.
  if (std::u32string_view(U"ƠơƯưȘșȚțƏəʻʼ").find(character) != std::u32string_view::npos) return 0;
  if (character < 0x386) return nats(4);                  // Phonetics, combining marks and archaic Greek.
  if (in_range(character, 0x3CF, 0x3FF)) return nats(5);  // Coptic, and variants of Greek letters.
  if (in_range(character, 0x460, 0x48F) || in_range(character, 0x4FA, 0x52F)) return nats(5);  // Old Cyrillic.
  if (in_range(character, 0x591, 0x5C7)) return nats(4);                                       // Hebrew points.
  return character >= 0x700 ? nats(5) : 0;  // Syriac, Thaana, N'Ko and Samaritan.
}

}  // namespace charsift::repair
