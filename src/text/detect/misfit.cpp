#include "text/detect/misfit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/ascii.hpp"
#include "text/detect/languages.hpp"

namespace charsift::detection {
namespace {

using model::nats;

#include "text/detect/misfit_weights.inc"

// These only shape the two measures. What a nat of either is worth is fitted.
constexpr int allowed_for_symbol = nats(7);  // What the common ones cost.
constexpr int borrowed_word = nats(6);       // About one word in 400 is from another language.
constexpr int most_for_word = nats(12);      // One odd word must not decide.
constexpr int substitution_price = nats(4);  // Naming a letter among some fifty.
constexpr std::size_t words_for_each_character = 6;

struct ScoredWord {
  const SampleWord* word;
  int cost;  // In the language of the text, or as a borrowed word.
};

/// The words of English that are not ASCII are borrowed ones, so its usual cost would excuse anything.
double usual_cost_of_own_words(model::Language language) noexcept {
  const double usual = model::usual_cost(language);
  return model::is_in_latin_script(language) ? std::min<double>(usual, nats(2.5)) : usual;
}

template <std::size_t lanes>
model::Language likeliest_language(std::span<const model::LaneCosts<lanes>> words, const model::Costs& known,
                                   Encoding encoding) {
  // Nothing is known of how well the further languages suit the plain words, so they are taken for distant ones.
  constexpr int unscored_context = nats(6), never_written = nats(20);
  model::TotalCosts<std::min(lanes, model::language_count)> totals;
  const int best_known = known.best();
  for (model::Language language = 0; language < totals.by_language.size(); ++language) {
    totals.by_language[language] =
        language < model::common_language_count
            ? known.by_language[language] - best_known
            : unscored_context + model::encoding_cost(language, encoding).value_or(never_written);
  }
  for (model::LaneCosts<lanes> costs : words) {
    costs.limit_to(costs.best() + borrowed_word);
    for (model::Language i = 0; i < totals.by_language.size(); ++i) totals.by_language[i] += costs.by_language[i];
  }
  totals.by_language[model::names] = INT32_MAX;  // It takes any accent in any place.
  return totals.best_language();
}

int allowed_word_cost(std::u32string_view text, model::Language language) noexcept {
  const auto letters = static_cast<std::size_t>(std::ranges::count_if(text, model::is_letter, model::kind_of));
  return allowed_cost(letters > 0 ? letters + 1 : 0, language) +
         allowed_for_symbol * static_cast<int>(text.size() - letters);
}

/// Names are often foreign, so they count half.
bool is_name(std::u32string_view word) noexcept {
  return word.size() > 1 && model::kind_of(word[0]) == model::Kind::capital &&
         model::kind_of(word[1]) != model::Kind::capital;
}

/// What the word gains with `letter` in the place of `character`.
int gain_of(const ScoredWord& scored, char32_t character, char32_t letter, model::Language language) {
  std::u32string text = scored.word->text;
  const auto is_other_small = [character](char32_t c) {
    return c != character && model::kind_of(c) == model::Kind::small;
  };
  // The letter is a small one, so a word in capitals is put in small letters too. That alone gains 3 nats.
  const bool is_in_capitals =
      text.size() > 2 && std::ranges::none_of(text, is_other_small) &&
      std::ranges::any_of(text, [character](char32_t c) { return c != character && c != model::to_small(c); });
  for (char32_t& c : text) c = c == character ? letter : is_in_capitals ? model::to_small(c) : c;
  const int gain = scored.cost - model::piece_cost(text, language, scored.word->before, scored.word->after) -
                   (is_in_capitals ? nats(3) : 0);
  return std::clamp(is_name(scored.word->text) ? gain / 2 : gain, -most_for_word, most_for_word);
}

int substitution_gain(std::span<const ScoredWord> words, model::Language language, std::u32string_view present) {
  // An encoding has one byte for a letter, so the letter or sign that was meant cannot be in the text as well.
  std::u32string absent;
  for (const char32_t letter : model::letters_of(language)) {
    if (!is_ascii(letter) && present.find(letter) == present.npos) absent += letter;
  }
  const std::size_t absent_letters = absent.size();
  for (const char32_t sign : std::u32string_view(U"’“”„–«»")) {
    // In other scripts it was mostly the writer's program that garbled them, and the encoding is right.
    if (model::is_in_latin_script(language) && present.find(sign) == present.npos) absent += sign;
  }
  const double usual = usual_cost_of_own_words(language);
  // Where every letter is beyond ASCII, a common one in the wrong place spoils all words, and `excess` tells.
  const bool tries_any = model::is_in_latin_script(language) || language >= model::common_language_count;
  int total = 0;
  std::vector<ScoredWord> holders;
  for (const char32_t character : present) {
    if (!tries_any && model::frequency_cost(character, language) < nats(5)) continue;
    holders.clear();
    int room = 0;  // A right letter brings a word down to about the usual cost.
    for (const ScoredWord& scored : words) {
      const std::u32string& text = scored.word->text;
      if (holders.size() == words_for_each_character || text.find(character) == text.npos) continue;
      // A symbol that stands alone could be anything, and would always do better as a common one.
      if (std::ranges::none_of(text, model::is_letter, model::kind_of)) continue;
      holders.push_back(scored);
      room +=
          std::clamp(scored.cost - static_cast<int>(usual * static_cast<double>(text.size() + 1)), 0, most_for_word);
    }
    int best = substitution_price;
    // A sign would split any odd word into two better ones, so it stands in only for what the language lacks.
    const bool is_own = std::ranges::binary_search(model::letters_of(language), model::to_small(character));
    const std::size_t choices = is_own ? absent_letters : absent.size();
    for (std::size_t i = 0; i < choices && best < room; ++i) {
      int gain = 0;
      for (const ScoredWord& scored : holders) {
        gain += gain_of(scored, character, absent[i], language);
        if (gain < -substitution_price / 2) break;
      }
      best = std::max(best, std::min(gain, room));
    }
    total += best - substitution_price;
  }
  // More words only repeat the finding, and text that a few substitutions mend is not nonsense.
  return std::min(total, 4 * most_for_word);
}

template <std::size_t lanes>
Misfit measure_with(model::LaneCosts<lanes> (*score)(std::u32string_view, char32_t, char32_t) noexcept,
                    std::span<const SampleWord> words, const model::Costs& language_costs, Encoding encoding,
                    std::u32string_view present) {
  std::vector<model::LaneCosts<lanes>> costs;
  costs.reserve(words.size());
  for (const SampleWord& word : words) costs.push_back(score(word.text, word.before, word.after));
  const model::Language language = likeliest_language<lanes>(costs, language_costs, encoding);

  std::vector<ScoredWord> scored;
  scored.reserve(words.size());
  int excess = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::u32string& text = words[i].text;
    const int cost = std::min<int>(costs[i].by_language[language], costs[i].best() + borrowed_word);
    scored.push_back({&words[i], cost});
    const int own = std::clamp(cost - allowed_word_cost(text, language), -most_for_word / 2, most_for_word);
    if (!words[i].is_picked) excess += is_name(text) ? own / 2 : own;
  }
  constexpr double unit = nats(1);
  return {std::max(excess, 0) / unit, substitution_gain(scored, language, present) / unit};
}

}  // namespace

int allowed_cost(std::size_t letters, model::Language language) noexcept {
  // A wrong table changes a letter or two of a Latin word. In other scripts it changes all, which doubles the cost.
  const double share = model::is_in_latin_script(language) ? 1.4 : 1.7;
  return static_cast<int>(share * usual_cost_of_own_words(language) * static_cast<double>(letters));
}

Misfit measure_misfit(std::span<const SampleWord> words, const model::Costs& language_costs, Encoding encoding,
                      std::u32string_view present) {
  const Misfit misfit = measure_with(model::piece_costs, words, language_costs, encoding, present);
  // Before a text is doubted, it may turn out to be in one of the further languages.
  constexpr double harmless = 0.05;
  if (chance_of_unknown_encoding(misfit) < harmless) return misfit;
  const Misfit wide = measure_with(model::wide_piece_costs, words, language_costs, encoding, present);
  return chance_of_unknown_encoding(wide) < chance_of_unknown_encoding(misfit) ? wide : misfit;
}

double chance_of_unknown_encoding(const Misfit& misfit) noexcept {
  const double log_odds = misfit_bias + excess_weight * misfit.excess + substitution_weight * misfit.substitution_gain;
  return 1 / (1 + std::exp(misfit.support - log_odds));
}

}  // namespace charsift::detection
