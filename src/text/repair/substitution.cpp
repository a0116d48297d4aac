#include "text/repair/substitution.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "text/detect/languages.hpp"
#include "text/repair/plausibility.hpp"

namespace charsift::repair {
namespace {

/// The few words that have one character, in which other letters are tried in its place.
class Occurrences {
 public:
  Occurrences(std::u32string_view text, std::span<const Word> words, char32_t character, model::Language language,
              const Weights& weights, std::size_t& work)
      : text_(text), character_(character), language_(language), weights_(weights), work_(work) {
    constexpr std::size_t reach = 6, most_words = 6;
    const model::Script script = model::script_of(model::letters_of(language).back());
    const auto is_foreign = [&](char32_t c) { return c != character && is_letter(c) && model::script_of(c) != script; };
    for (const Word& word : words) {
      std::u32string_view own = text.substr(word.begin, word.end - word.begin);
      const std::size_t place = own.find(character);
      // No letter of the language mends a word in another alphabet.
      if (place == own.npos || std::ranges::any_of(own, is_foreign)) continue;
      follows_small_letter_ |= kind(character_before(own, own.rfind(character))) == Kind::small;
      // A character changes the cost only of its near neighbours.
      own = own.substr(place - std::min(place, reach), 2 * reach + 1);
      if (std::ranges::count(sample_, own, &Occurrence::word) > 0) continue;
      sample_.push_back({own, cost_with(own, character) + suspicion_at(word.begin + place, word)});
      // Even the commonest words cost half of what is usual.
      most_gain_ += sample_.back().cost - usual_cost_of(own, language) / 2;
      if (sample_.size() == most_words) break;
    }
  }

  [[nodiscard]] int most_gain() const noexcept { return most_gain_; }

  /// A table has one byte for a letter, so one that the text has already is not the missing one.
  [[nodiscard]] bool may_be(char32_t letter) const noexcept {
    // A capital in the middle of a word may stand for its own small letter.
    if (letter == model::to_small(character_) && !follows_small_letter_) return false;
    const bool may_be_capital = kind(character_) != Kind::small && !follows_small_letter_;
    return !is_ascii(letter) && (may_be_capital || text_.find(letter) == text_.npos);
  }

  int gain_with(char32_t letter) {
    // Much text has some word that is unlike all others, and one word is then no proof.
    constexpr std::size_t long_text = 300;
    const int most = text_.size() > long_text ? nats(12) : INT32_MAX;
    int gain = 0;
    for (const auto& [word, cost] : sample_) gain += std::min(cost - cost_with(word, letter), most);
    work_ += (sample_.size() + 1) / 2;
    return gain;
  }

 private:
  struct Occurrence {
    std::u32string_view word;
    int cost;
  };

  int cost_with(std::u32string_view word, char32_t letter) {
    std::ranges::replace(changed_ = word, character_, letter);
    return model::piece_cost(changed_, language_, ' ', ' ');
  }

  /// What the character's place says beyond the model, for its being the wrong one.
  [[nodiscard]] int suspicion_at(std::size_t at, const Word& word) const noexcept {
    const bool is_in_place = is_in_usual_place(text_, at, language_);
    if (!is_letter(character_)) {
      if (is_in_place || word.end - word.begin == 1) return -nats(weights_.well_placed);
      return is_letter(character_at(text_, at + 1)) ? nats(weights_.misplaced) : 0;
    }
    // Names bring foreign letters into any text.
    const bool is_capital = kind(character_) == Kind::capital;
    const bool is_name = kind(text_[word.begin]) == Kind::capital && (at == word.begin || !is_capital);
    // A language has more letters than CLDR lists for it, such as those that its legacy encodings put for others.
    const bool is_common = !is_capital && model::character_costs(character_).by_language[language_] < nats(10);
    return is_in_place || is_name || is_common ? 0 : nats(weights_.misplaced);
  }

  std::u32string_view text_;
  char32_t character_;
  model::Language language_;
  const Weights& weights_;
  std::size_t& work_;
  std::vector<Occurrence> sample_;
  std::u32string changed_;
  int most_gain_ = 0;
  bool follows_small_letter_ = false;
};

}  // namespace

int substitution_gain(std::u32string_view text, std::u32string_view suspects, model::Language language, int least,
                      const Weights& weights, std::size_t& work) {
  constexpr std::size_t most_tried = 12;
  if (language >= model::language_count || model::letters_of(language).empty()) return 0;
  std::vector<Word> words;
  split_words(text, words);
  std::u32string tried;
  int best = 0;
  for (std::size_t at = 0; at < text.size() && tried.size() < most_tried; ++at) {
    const char32_t c = text[at];
    if (is_ascii(c) || c == replacement_character || kind(c) == Kind::ideograph || kind(c) == Kind::combining) continue;
    if (tried.find(c) != tried.npos || suspects.find(c) == suspects.npos) continue;
    // In an alphabet that is all beyond ASCII, a wrong table does not give the common letters in plausible places.
    if (!model::is_in_latin_script(language) && is_letter(c) && lowest_cost(c) < nats(6) &&
        is_in_usual_place(text, at, language))
      continue;
    tried += c;
    Occurrences occurrences(text, words, c, language, weights, work);
    if (occurrences.most_gain() < std::max(least, best)) continue;
    for (const char32_t letter : model::letters_of(language)) {
      if (occurrences.may_be(letter)) best = std::max(best, occurrences.gain_with(letter));
    }
  }
  return best;
}

}  // namespace charsift::repair
