#include "text/repair/plausibility.hpp"

#include <algorithm>
#include <vector>

#include "text/detect/languages.hpp"
#include "text/repair/sequence.hpp"

// The limits here only decide how soon the search is called, and never that something is repaired.
namespace charsift::repair {
namespace {

/// As much as quotes, dashes, degrees and currencies cost at most.
constexpr int common_sign_cost = nats(8.5);

std::size_t count_letters(std::u32string_view text, std::size_t at, std::ptrdiff_t direction) noexcept {
  std::size_t count = 0;
  while (count < 3 && (at += direction) < text.size() && kind(text[at]) < Kind::ideograph) ++count;
  return count;
}

bool is_usual_sign(std::u32string_view text, std::size_t at, model::Language language) noexcept {
  const char32_t c = text[at];
  if (lowest_cost(c) > common_sign_cost && model::character_costs(c).by_language[language] > common_sign_cost)
    return false;
  const std::size_t before = count_letters(text, at, -1), after = count_letters(text, at, 1);
  switch (kind(c)) {
    case Kind::apostrophe:
      return before > 0;
    case Kind::joiner:  // A dash has whole words on both sides, or spaces.
      return c == U'\u00A0' || before + after == 0 || before + after == 6;
    case Kind::opening:
      return before == 0 || after == 0;
    case Kind::closing:  // Some languages open their quotations with these.
      return before + after == 0 ? c != U'…' || character_before(text, at) != ' '
                                 : after == 0 || (before == 0 && c != U'…');
    case Kind::suffix:
      return after == 0 || (c == U'°' && before == 0);
    case Kind::wide:
    case Kind::numeral:
      return true;
    default:
      return before + after == 0 && kind(c) != Kind::invalid &&
             (kind(c) == Kind::currency || kind(character_before(text, at)) != Kind::digit);
  }
}

bool is_usual_letter(std::u32string_view text, std::size_t at, std::u16string_view letters) noexcept {
  const char32_t c = text[at], before = character_before(text, at), after = character_at(text, at + 1);
  if (c > 0xFFFF || !std::ranges::binary_search(letters, static_cast<char16_t>(model::to_small(c)))) return false;
  if ((is_ascii_letter(before) || is_ascii_letter(after)) && model::script_of(c) != model::Script::latin) return false;
  if (kind(c) == Kind::capital)
    return kind(before) != Kind::small && (kind(before) != Kind::capital || kind(after) != Kind::small);
  if (kind(c) != Kind::small) return true;
  return kind(after) != Kind::capital &&
         (at < 2 || kind(before) != Kind::capital || kind(text[at - 2]) != Kind::capital);
}

bool costs_as_usual(int cost, int usual) noexcept { return cost <= usual * 4 / 3 + nats(6); }

/// A few words of a line.
class WordSample {
 public:
  explicit WordSample(std::u32string_view text) noexcept {
    std::size_t plain_count = 0;
    for (std::size_t begin = 0, end = 0; begin < text.size() && count_ + plain_count < most_words + most_plain;
         begin = end + 1) {
      for (end = begin; end < text.size() && end - begin < longest && is_letter(text[end]);) ++end;
      const std::u32string_view word = text.substr(begin, end - begin);
      if (!std::ranges::all_of(word, is_ascii)) {
        if (count_ < most_words) words_[count_++] = word;
      } else if (word.size() > 1 && plain_count < most_plain) {
        plain_words_[plain_count++] = word;
      }
    }
  }

  [[nodiscard]] bool has_letters() const noexcept { return count_ > 0; }
  [[nodiscard]] bool needs_further_languages() const noexcept {
    return model::script_of(words_[0].back()) >= model::Script::further;
  }

  template <typename Score>
  [[nodiscard]] std::optional<model::Language> language_if_ordinary(Score score) const noexcept {
    auto costs = score(words_[0], ' ', ' ');
    for (std::size_t i = 1; i < count_; ++i) costs.add(score(words_[i], ' ', ' '));
    auto total = costs;
    // Only in Latin letters do the plain words tell the language.
    for (const std::u32string_view word : plain_words_) {
      if (!word.empty() && model::script_of(words_[0][0]) == model::Script::latin) total.add(score(word, ' ', ' '));
    }
    const model::Language language = std::min(total.best_language(), model::language_count - 1);
    int usual = 0;
    for (const std::u32string_view word : words_) usual += usual_cost_of(word, language);
    return costs_as_usual(costs.by_language[language], usual) ? std::optional(language) : std::nullopt;
  }

 private:
  static constexpr std::size_t most_words = 3, most_plain = 4, longest = 16;
  std::array<std::u32string_view, most_words> words_;
  std::array<std::u32string_view, most_plain> plain_words_;
  std::size_t count_ = 0;
};

}  // namespace

bool is_spelled_as_usual(std::u32string_view text, model::Language language) noexcept {
  // The loose model of names has the letters of all Western languages, and so would vouch for their mojibake.
  if (language >= model::language_count || model::language_tags[language][0] == 0) return false;
  const std::u16string_view letters = model::letters_of(language);
  std::size_t ideographs = 0, rare = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char32_t c = text[at];
    if (is_ascii(c)) continue;
    if (kind(c) == Kind::ideograph) {
      ++ideographs;
      rare += is_common_ideograph(c) ? 0 : 1;
    } else if (starts_commonest_garble(text, at) ||
               !(is_letter(c) ? is_usual_letter(text, at, letters) : is_usual_sign(text, at, language))) {
      return false;
    }
  }
  return rare * 8 <= ideographs && (ideographs == 0 || letters.empty());
}

bool is_usual_punctuation(std::u32string_view text, std::size_t at) noexcept {
  return !is_letter(text[at]) && is_usual_sign(text, at, model::english);
}

bool is_ordinary_word(std::u32string_view word, model::Language language) noexcept {
  return word.size() <= model::longest_piece && is_spelled_as_usual(word, language) &&
         costs_as_usual(model::piece_cost(word, language, ' ', ' '), usual_cost_of(word, language) + nats(2));
}

std::optional<model::Language> language_if_ordinary(std::u32string_view text) noexcept {
  const WordSample sample(text);
  const std::optional<model::Language> language = !sample.has_letters() ? model::english
                                                  : sample.needs_further_languages()
                                                      ? sample.language_if_ordinary(model::wide_piece_costs)
                                                      : sample.language_if_ordinary(model::piece_costs);
  return language && is_spelled_as_usual(text, *language) ? language : std::nullopt;
}

int substitution_gain(std::u32string_view text, model::Language language, int least, std::size_t& work) {
  constexpr std::size_t reach = 6, most_words = 6, most_tried = 12;
  if (language >= model::language_count) return 0;
  const std::u16string_view letters = model::letters_of(language);
  std::vector<Word> words;
  split_words(text, words);
  std::vector<std::u32string_view> sample;
  std::u32string tried, changed;
  const auto cost_with = [&](char32_t old, char32_t replacement) {
    int cost = 0;
    for (const std::u32string_view word : sample) {
      std::ranges::replace(changed = word, old, replacement);
      cost += model::piece_cost(changed, language, ' ', ' ');
    }
    work += (sample.size() + 1) / 2;
    return cost;
  };

  int best = 0;
  for (std::size_t at = 0; at < text.size() && tried.size() < most_tried; ++at) {
    const char32_t c = text[at];
    if (is_ascii(c) || c == replacement_character || kind(c) == Kind::ideograph || tried.find(c) != tried.npos)
      continue;
    // In an alphabet that is all beyond ASCII, a wrong table does not give the common letters in plausible places.
    const bool is_own_letter = std::ranges::binary_search(letters, static_cast<char16_t>(model::to_small(c)));
    const bool is_misplaced = kind(c) == Kind::capital && kind(character_before(text, at)) == Kind::small;
    if (is_own_letter && !model::is_in_latin_script(language) && !is_misplaced && lowest_cost(c) < nats(6)) continue;
    tried += c;
    sample.clear();
    int usual = 0;
    for (const Word& word : words) {
      std::u32string_view own = text.substr(word.begin, word.end - word.begin);
      const std::size_t place = own.find(c);
      if (place == own.npos) continue;
      // A character changes the cost only of its near neighbours.
      own = own.substr(place - std::min(place, reach), 2 * reach + 1);
      if (std::ranges::count(sample, own) > 0) continue;
      sample.push_back(own);
      usual += usual_cost_of(own, language);
      if (sample.size() == most_words) break;
    }
    const int cost = cost_with(c, c);
    // Even the commonest words cost half of what is usual.
    if (cost - usual / 2 < std::max(least, best)) continue;
    for (const char32_t letter : letters) {
      if (!is_ascii(letter) && letter != model::to_small(c)) best = std::max(best, cost - cost_with(c, letter));
      // A capital in the middle of a word may stand for its own small letter.
      if (is_misplaced && letter == model::to_small(c)) best = std::max(best, cost - cost_with(c, letter));
    }
  }
  return best;
}

}  // namespace charsift::repair
