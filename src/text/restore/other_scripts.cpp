#include "text/restore/other_scripts.hpp"

#include <algorithm>
#include <cmath>

#include "text/detect/languages.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t language_reach = 60, word_reach = 20, most_candidates = 1024;
/// In scripts without spaces, the model looks no further than this.
constexpr std::size_t ideograph_reach = 3;
/// That the character is none of the candidates.
constexpr Cost unforeseen_cost = 6;

/// The best one that `remnant` allows where no other is known, so that a neighbour does not break the word.
char32_t stand_in(const repair::Remnant& remnant, model::Language language) {
  const std::u32string candidates = remnant.candidates();
  if (candidates.empty() || candidates.size() > 64) return mark;
  return std::ranges::min(candidates, {}, [language](char32_t c) {
    return model::piece_cost({&c, 1}, language, model::unknown_neighbour, model::unknown_neighbour);
  });
}

}  // namespace

void CharacterGuesser::find_language(const Passage& passage, std::size_t index) {
  if (index < language_end_) return;
  std::size_t begin = index, end = index;
  while (index - begin < language_reach / 2 && !is_line_end(passage.at(begin - 1))) --begin;
  while (end - index < language_reach && !is_line_end(passage.at(end))) ++end;
  language_end_ = end;
  // Markup and terms in ASCII say nothing about the text between them.
  std::u32string text(passage.text().substr(begin, end - begin));
  if (std::ranges::any_of(text, [](char32_t c) { return !is_latin_letter(c) && is_letter(c); })) {
    std::erase_if(text, [](char32_t c) { return is_ascii(c) && c != ' '; });
  }
  std::erase(text, mark);
  model::WideTextCosts costs = model::wide_text_costs(text);
  for (model::Language each = 0; each < model::language_count; ++each) {
    costs.by_language[each] += model::language_cost(each) - (each == language_ ? model::nats(4) : 0);
  }
  language_ = costs.best_language();
}

/// What the word around `index` takes off the cost by letters, if it is known.
Cost CharacterGuesser::cost_in_words(std::u32string_view text, std::size_t index, Cost by_letters) const {
  if (!is_letter(text[index])) return by_letters;
  std::size_t begin = index, end = index;
  while (begin > 0 && is_letter(text[begin - 1])) --begin;
  while (end < text.size() && is_letter(text[end])) ++end;
  const std::u32string_view word = text.substr(begin, end - begin);
  const std::uint64_t skeleton = skeleton_hash(word);
  float share = 0;
  file_words_.for_each_word(skeleton, [&](const FileWords::Word& known) {
    if (std::ranges::equal(word, known.letters, {}, to_small)) share += file_words_.share(known);
  });
  if (!is_latin_letter(text[index])) {
    lexicon_.for_each_word(skeleton, [&](const Listed& listed) {
      const std::string_view tag = lexicon_.languages()[listed.language].tag;
      if (tag == model::language_tags[language_]) share += std::exp(-cost_of_rank(listed.rank));
    });
  }
  if (share == 0) return by_letters;
  // The model's cost includes that of the word's case, which the lists know nothing of.
  std::u32string small(word);
  std::ranges::transform(small, small.begin(), to_small);
  const Cost of_word = static_cast<Cost>(model::piece_cost(small, language_, ' ', ' ')) / model::nats(1);
  return by_letters - std::log1p(share * std::exp(std::min(of_word + 1, 60.F)));
}

std::optional<Guess> CharacterGuesser::guess(const Passage& passage, std::size_t index) {
  const repair::Remnant* remnant = passage.remnant_at(index);
  std::size_t run_end = index + 1;
  while (remnant == nullptr && run_end - index < 4 && passage.at(run_end) == mark) ++run_end;
  // Without a remnant, only one letter inside a word of an alphabet is guessed.
  const char32_t before = passage.at(index - 1), after = passage.at(run_end);
  const bool is_inside_word = is_letter(before) && is_letter(after) && !is_capital(after);
  if (remnant == nullptr && (!is_inside_word || run_end - index > utf8_size(before))) return {};
  find_language(passage, index);
  const std::u16string_view alphabet = model::letters_of(language_);
  const std::u32string candidates =
      remnant != nullptr ? remnant->candidates() : std::u32string(alphabet.begin(), alphabet.end());
  if (candidates.empty() || candidates.size() > most_candidates) return {};

  const std::size_t reach = std::max(before, after) >= 0x2E80 && candidates[0] >= 0x2E80 ? ideograph_reach : word_reach;
  const auto is_in_word = [](char32_t c) { return c == mark || is_letter(c); };
  std::size_t begin = index, end = run_end;
  while (index - begin < reach && is_in_word(passage.at(begin - 1))) --begin;
  while (end - run_end < reach && is_in_word(passage.at(end))) ++end;
  std::u32string text(passage.text().substr(begin, end - begin));
  for (std::size_t at = begin; at < end; ++at) {
    const repair::Remnant* other = at != index && text[at - begin] == mark ? passage.remnant_at(at) : nullptr;
    if (other != nullptr) text[at - begin] = stand_in(*other, language_);
  }
  text.erase(index + 1 - begin, run_end - index - 1);
  const auto neighbour = [&](char32_t c) { return is_in_word(c) ? model::unknown_neighbour : c; };

  std::vector<std::pair<Cost, char32_t>> costs;
  Cost best_by_letters = impossible;
  for (const char32_t candidate : candidates) {
    if (is_ascii(candidate)) continue;
    text[index - begin] = candidate;
    const int units = model::piece_cost(text, language_, neighbour(passage.at(begin - 1)), neighbour(passage.at(end)));
    const Cost by_letters = static_cast<Cost>(units) / model::nats(1);
    best_by_letters = std::min(best_by_letters, by_letters);
    costs.emplace_back(cost_in_words(text, index - begin, by_letters), candidate);
  }
  if (costs.empty()) return {};
  std::ranges::sort(costs);
  // A bare mark may also stand for several letters, or for none.
  float total = std::exp(costs[0].first - best_by_letters - (remnant != nullptr ? unforeseen_cost : 0));
  for (const auto& [cost, c] : costs) total += std::exp(costs[0].first - cost);
  if (1 / total < least_confidence) return {};
  Guess guess{index, run_end, {{costs[0].second}, 1 / total}, {}};
  for (std::size_t i = 1; i < costs.size() && i <= most_alternatives; ++i) {
    const float confidence = std::exp(costs[0].first - costs[i].first) / total;
    if (confidence >= least_alternative_confidence) guess.alternatives.push_back({{costs[i].second}, confidence});
  }
  return guess;
}

}  // namespace charsift::restore
