#include "text/repair/cost.hpp"

#include <climits>
#include <utility>

#include "base/ascii.hpp"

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

bool is_list_of_letters(std::u32string_view word) noexcept {
  static constexpr std::u32string_view alphabets[] = {
      U"áéíóúüñ¿¡", U"àèéìòù", U"âêîôû", U"äëïöüß", U"æøåäöéèü", U"áàâãçéêíóôõúü", U"àâçéèêëîïôùûüœæÿ", U"áðéíóúýþæö"};
  unsigned fitting = (1U << std::size(alphabets)) - 1;
  bool ascends = true;
  std::size_t count = 0;
  char32_t previous = 0;
  for (const char32_t c : word) {
    if (is_ascii(c)) continue;
    if (c > 0x52F) return false;
    const char32_t small = (c + model::character(c).to_small.value()) & 0xFFFF;
    for (std::size_t i = 0; i < std::size(alphabets); ++i) {
      if ((fitting >> i & 1) != 0 && alphabets[i].find(small) == word.npos) fitting &= ~(1U << i);
    }
    ascends &= c > std::exchange(previous, c);
    ++count;
    if (fitting == 0 && !ascends) return false;
  }
  return fitting != 0 || count > 3;
}

int rarity(char32_t character) noexcept {
  if (in_range(character, 0xE000, 0xF8FF) || in_range(character, 0x32400, 0xDFFFF) || character >= 0xE0200) {
    return nats(8);  // Private or unassigned.
  }
  if (in_range(character, 0xFF61, 0xFF9F)) return nats(4);  // Half-width katakana.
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
