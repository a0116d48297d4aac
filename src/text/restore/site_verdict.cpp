// What a `SiteReader` makes of the readings that it has weighed.

#include <algorithm>
#include <cmath>
#include <span>

#include "text/restore/site_reader.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// A question mark that ends a word stays if it is real with this chance.
constexpr float least_chance_of_question = 0.2F;
/// The chance of all the readings that were dropped.
constexpr float dropped_chance = 0.002F;

}  // namespace

bool SiteReader::has_mark(const Part& part) const noexcept {
  return is_one_of(mark, std::u32string_view(pattern_).substr(part.begin, part.end - part.begin));
}

bool SiteReader::is_unknown(const Part& part) const noexcept {
  return part.is_word() ? speller_[part.spelling].size == 0 : part.token + 1U == lexicon_.tokens().size();
}

std::u32string SiteReader::text_of(const Part& part) const {
  if (!part.is_word()) return {lexicon_.tokens()[part.token]};
  std::u32string text;
  std::size_t at = part.begin;  // Of the next ASCII letter, which keeps its own case.
  for (const char32_t c : speller_.letters(speller_[part.spelling])) {
    if (is_ascii(c)) {
      while (!is_ascii(pattern_[at])) ++at;
      text += passage_->at(site_.begin + at++);
    } else if (at < part.end && pattern_[at] == c) {
      text += passage_->at(site_.begin + at++);
    } else {
      const bool is_large = part.letter_case == Case::upper || (part.letter_case == Case::title && text.empty());
      text += is_large ? to_capital(c) : c;
      if (at < part.end && pattern_[at] == mark) ++at;
    }
  }
  return text;
}

float SiteReader::chance_of(const Part& part) const noexcept {
  float chance = 0;
  for (const Reading& reading : readings_) {
    const auto is_same = [&part](const Part& other) {
      return other.identity == part.identity && other.begin == part.begin && other.end == part.end;
    };
    if (std::ranges::any_of(std::span(reading.parts).first(reading.size), is_same)) chance += reading.chance;
  }
  return chance * (1 - dropped_chance);
}

std::vector<Choice> SiteReader::alternatives_to(const Part& part) const {
  const std::u32string chosen = text_of(part);
  std::vector<Choice> choices;
  for (const Reading& reading : readings_) {
    std::u32string text;
    std::size_t covered = 0;
    for (const Part& other : std::span(reading.parts).first(reading.size)) {
      if (other.begin < part.begin || other.end > part.end || is_unknown(other)) continue;
      text += text_of(other);
      covered += other.end - other.begin;
    }
    if (covered + part.begin != part.end || text == chosen) continue;
    auto same = std::ranges::find(choices, text, &Choice::text);
    if (same == choices.end()) same = choices.insert(same, {text, 0});
    same->confidence += reading.chance * (1 - dropped_chance);
  }
  std::erase_if(choices, [](const Choice& choice) { return choice.confidence < least_alternative_confidence; });
  std::ranges::stable_sort(choices, std::greater{}, &Choice::confidence);
  choices.resize(std::min(choices.size(), most_alternatives));
  return choices;
}

Cost SiteReader::odds_of_damage() const noexcept {
  float lost = 1e-4F, rest = 1e-4F;
  for (const Reading& reading : readings_) {
    const auto parts = std::span(reading.parts).first(reading.size);
    const bool is_known = std::ranges::none_of(parts, [this](const Part& part) { return is_unknown(part); });
    (reading.has_loss && is_known ? lost : rest) += reading.chance;
  }
  return std::log(lost / rest);
}

Verdict SiteReader::guess(bool lists_alternatives, std::vector<Guess>& guesses) const {
  if (readings_.empty()) return {site_.mark == mark, circumstances_->open_quote};
  float chance_of_question = 0;
  // Readings can give the same text in several ways, so the likeliest text need not be that of the likeliest reading.
  const Reading* best = nullptr;
  float best_chance = -1;
  for (const Reading& reading : readings_) {
    if (reading.parts[reading.size - 1].token == question_token_) chance_of_question += reading.chance;
    const float chance = reading.size == 1 && reading.chance > 0.1F ? chance_of(reading.parts[0]) : reading.chance;
    if (chance > best_chance) best = &reading, best_chance = chance;
  }
  Verdict verdict{false, circumstances_->open_quote};
  for (const Part& part : std::span(best->parts).first(best->size)) {
    if (const char32_t symbol = lexicon_.tokens()[part.token]; !part.is_word()) {
      if (!is_before_letter(part.begin) && is_one_of(symbol, closers_of(verdict.open_quote))) {
        verdict.open_quote = 0;
      } else if (!closers_of(symbol).empty() && (is_before_letter(part.begin) || site_.letters == 0)) {
        verdict.open_quote = symbol;
      }
    }
    if (!has_mark(part) || part.token == question_token_) continue;
    const float confidence = is_unknown(part) ? 0 : chance_of(part);
    const bool may_be_question = part.end == pattern_.size() && chance_of_question >= least_chance_of_question;
    if (confidence < least_confidence || may_be_question) {
      verdict.leaves_some |= !may_be_question;
      continue;
    }
    guesses.push_back({site_.begin + part.begin, site_.begin + part.end, {text_of(part), confidence}, {}});
    if (lists_alternatives) guesses.back().alternatives = alternatives_to(part);
  }
  return verdict;
}

}  // namespace charsift::restore
