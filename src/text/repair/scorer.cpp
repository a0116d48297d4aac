#include "text/repair/scorer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/simd/widest.hpp"
#include "text/repair/plausibility.hpp"

namespace charsift::repair {
namespace {

/// So many plain words tell the language as well as all would.
constexpr std::size_t most_plain_words = 14;

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) noexcept {
  return std::rotl((hash ^ value) * 0x9E37'79B9'7F4A'7C15, 29);
}

std::u32string_view text_of(const Garbled& garbled, const Word& word) noexcept {
  return garbled.text.substr(word.begin, word.end - word.begin);
}

bool has_pieces(const Span& span) noexcept { return span.end_piece > span.first_piece; }

}  // namespace

std::uint64_t hash_of(std::span<const Piece> pieces) noexcept {
  std::uint64_t hash = 1;
  for (const Piece& piece : pieces) {
    // Romanian's letters with a comma and with a cedilla are two spellings of the same text.
    const char32_t c = in_range(piece.character, U'Ș', U'ț') ? U"ŞşŢţ"[piece.character - U'Ș'] : piece.character;
    hash = mixed(hash, std::uint64_t{piece.end} << 32 | (piece.is_lost ? replacement_character : c));
  }
  return hash;
}

std::size_t PassageScorer::costs_of(std::u32string_view text, char32_t before, char32_t after, Source source) {
  std::uint64_t hash = 1 + static_cast<std::uint64_t>(source);
  for (const char32_t c : text) hash = mixed(hash, c);
  // A collision only means that a word is scored, and counted, twice.
  std::uint16_t& slot = slots_[hash % slots_.size()];
  if (slot != 0 && hashes_[slot - 1] == hash) return slot - 1;
  work += add_costs(costs_.emplace_back(), text, before, after, source, *weights_);
  hashes_.push_back(hash);
  if (costs_.size() <= UINT16_MAX) slot = static_cast<std::uint16_t>(costs_.size());
  return costs_.size() - 1;
}

std::size_t PassageScorer::costs_of_word(std::size_t word) {
  if (word_costs_[word] == 0) {
    const Word& own = garbled_->words[word];
    const char32_t after = garbled_->is_cut && own.end == garbled_->text.size() ? model::unknown_neighbour
                                                                                : character_at(garbled_->text, own.end);
    word_costs_[word] =
        1 + costs_of(text_of(*garbled_, own), character_before(garbled_->text, own.begin), after, Source::as_is);
  }
  return word_costs_[word] - 1;
}

void PassageScorer::start(const Garbled& garbled, const LineCosts& priors, const Weights& weights) {
  garbled_ = &garbled;
  weights_ = &weights;
  costs_.clear();
  hashes_.clear();
  slots_.fill(0);
  word_costs_.assign(garbled.words.size(), 0);
  is_repeat_.assign(garbled.words.size(), false);
  letter_count_ = 0;
  const auto add_once = [this](std::size_t word, LineCosts& sum) {
    const std::size_t known = costs_.size(), number = costs_of_word(word);
    // A word that comes again says nothing new.
    is_repeat_[word] = number < known;
    if (is_repeat_[word]) return;
    sum.add(costs_[number]);
    for (const char32_t c : text_of(*garbled_, garbled_->words[word]))
      letter_count_ += kind(c) == Kind::ideograph ? 2 : 1;
  };

  languages_ = priors;
  const auto first =
      static_cast<std::size_t>(std::ranges::find(garbled.words, false, &Word::is_plain) - garbled.words.begin());
  std::size_t plain = 0;
  for (std::size_t word = first - std::min(first, most_plain_words / 2);
       word < garbled.words.size() && plain < most_plain_words; ++word) {
    if (!garbled.words[word].is_plain) continue;
    add_once(word, languages_);
    plain += is_repeat_[word] ? 0 : 1;
  }
  // A list of odd words stands among plain ones of some one language, which need not be one that the model knows.
  const int unknown = std::exchange(languages_.by_language[odd_language], INT32_MAX) + nats(weights.unknown_line);
  const int known = languages_.by_language[languages_.best_language()] + priors.by_language[odd_language] +
                    static_cast<int>(plain) * nats(weights.odd_plain_word);
  languages_.by_language[odd_language] = std::min(known, unknown);
  as_is_ = languages_;
  for (std::size_t word = first; word < garbled.words.size(); ++word) {
    if (!garbled.words[word].is_plain) add_once(word, as_is_);
  }
  language_ = as_is_.best_language();
}

int PassageScorer::most_gain() const noexcept {
  int usual = 0;
  for (std::size_t word = 0; word < garbled_->words.size(); ++word) {
    const std::u32string_view own = text_of(*garbled_, garbled_->words[word]);
    // Few words cost less for each letter and for their end.
    if (!garbled_->words[word].is_plain && !is_repeat_[word]) usual += static_cast<int>(own.size() + 1) * nats(2);
  }
  return cost() - languages_.by_language[languages_.best_language()] - usual;
}

/// Of the digits and signs between a span's words, which its pieces may have taken.
int PassageScorer::swallowed_cost(const Span& span) const noexcept {
  int cost = 0;
  for (std::size_t word = span.first_word; word < span.end_word; ++word) {
    const std::size_t end = word + 1 < span.end_word ? garbled_->words[word + 1].begin : span.end;
    for (std::size_t at = garbled_->words[word].end; at < end; ++at)
      cost += garbled_->text[at] == ' ' ? 0 : lowest_cost(garbled_->text[at]);
  }
  return cost;
}

int PassageScorer::cost_as_is(const Span& span, model::Language language) {
  int cost = swallowed_cost(span);
  for (std::size_t word = span.first_word; word < span.end_word; ++word) {
    const std::size_t number = costs_of_word(word);
    cost += costs_[number][language];
  }
  return cost;
}

int PassageScorer::lowest_as_is(const Span& span) {
  int cost = swallowed_cost(span);
  for (std::size_t word = span.first_word; word < span.end_word; ++word) {
    const std::size_t number = costs_of_word(word);
    cost += costs_[number].lowest;
  }
  return cost;
}

bool PassageScorer::score_spans(ScoredReading& scored, Source source, const ScoredReading* rival) {
  // No priors, and no difference between the languages, make up for this.
  constexpr int hopeless = nats(45);
  const Reading& reading = scored.reading;
  const std::span<const Word> words = garbled_->words;
  scored.costs.clear();
  scored.is_chosen.clear();
  spans_.clear();
  std::size_t next_word = 0, rival_span = 0;
  int lag = 0;
  for (const Span& span : reading.spans) {
    const auto score = [&](std::u32string_view text) {
      return costs_of(text, character_before(garbled_->text, span.begin), character_at(garbled_->text, span.end),
                      source);
    };
    text_.clear();
    append_with_pieces(text_, garbled_->text, span.begin, span.end, reading.pieces_of(span));
    scored.costs.push_back(!has_pieces(span) && span.end_word == span.first_word + 1 ? costs_of_word(span.first_word)
                                                                                     : score(text_));
    if (span.beneath_end > span.beneath_begin) {
      const std::size_t beneath =
          score(std::u32string_view(reading.beneath).substr(span.beneath_begin, span.beneath_end - span.beneath_begin));
      if (costs_[beneath].lowest + nats(weights_->rare_effect) < costs_[scored.costs.back()].lowest)
        scored.costs.back() = beneath;
    }
    const int gain = lowest_as_is(span) - costs_[scored.costs.back()].lowest - span.assumed_cost;
    scored.is_chosen.push_back(has_pieces(span) && gain > -nats(4));
    const bool follows_correct =
        !std::ranges::all_of(words.subspan(next_word, span.first_word - next_word), &Word::is_plain);
    spans_.push_back({.is_repeat = span.end_word == span.first_word + 1 && is_repeat_[span.first_word],
                      .follows_correct = follows_correct});
    next_word = span.end_word;

    for (; rival != nullptr && rival_span < rival->costs.size() && rival->reading.spans[rival_span].end <= span.end;
         ++rival_span) {
      lag += std::max(lowest_as_is(rival->reading.spans[rival_span]) - costs_[rival->costs[rival_span]].lowest, 0);
    }
    lag -= std::max(gain, 0);
    if (lag > hopeless) return false;
  }
  ends_correct_ = !std::ranges::all_of(words.subspan(next_word), &Word::is_plain);
  return true;
}

LineCosts PassageScorer::total(const ScoredReading& scored, const ReadingPrior& prior) const {
  return simd::with_widest_vectors([&] { return add_up(scored, prior); });
}

LineCosts PassageScorer::add_up(const ScoredReading& scored, const ReadingPrior& prior) const {
  LineCosts sum = as_is_;
  int shared = 0;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    const Span& span = scored.reading.spans[i];
    if (!scored.is_chosen[i] || spans_[i].is_repeat) continue;
    for (std::size_t word = span.first_word; word < span.end_word; ++word) sum.subtract(costs_[word_costs_[word] - 1]);
    sum.add(costs_[scored.costs[i]]);
    shared += span.assumed_cost - swallowed_cost(span);
  }
  for (std::int32_t& cost : sum.by_language) cost += shared;
  if (prior.by_language == nullptr) return sum;
  for (std::size_t i = 0; i < lane_count; ++i) sum.by_language[i] += prior.cost_in(i);
  return sum;
}

/// The best path through the spans, each being garbled or correct, by Viterbi's algorithm.
void PassageScorer::choose_spans(ScoredReading& scored, int switching) {
  constexpr int impossible = INT32_MIN / 4;
  int correct = 0, garbled = 0;  // The best gains of the paths that end so.
  for (SpanScore& span : spans_) {
    span.correct_after_garbled = garbled - switching > correct;
    const int to_correct = std::max(correct, garbled - switching);
    span.garbled_after_garbled = span.follows_correct ? span.correct_after_garbled : garbled >= correct - switching;
    garbled = span.is_banned ? impossible
                             : span.gain + (span.follows_correct ? to_correct - switching
                                                                 : std::max(garbled, correct - switching));
    correct = to_correct;
  }
  bool is_garbled = garbled - (ends_correct_ ? switching : 0) >= correct, has_any = false;
  for (std::size_t i = spans_.size(); i-- > 0;) {
    scored.is_chosen[i] = is_garbled;
    has_any |= is_garbled && has_pieces(scored.reading.spans[i]);
    is_garbled = is_garbled ? spans_[i].garbled_after_garbled : spans_[i].correct_after_garbled;
  }
  // Whether to repair at all is for the hurdle to say, which may be negative.
  for (std::size_t i = 0; !has_any && i < spans_.size(); ++i) scored.is_chosen[i] = !spans_[i].is_banned;
}

/// Rules out the spans whose side effect does not pay for itself, if there are others. Returns whether it did.
bool PassageScorer::ban_idle_effects(const ScoredReading& scored, Effects known) {
  const std::vector<Span>& spans = scored.reading.spans;
  Effects used = 0, idle = 0;
  for (const Span& span : spans) used |= span.effects & ~known;
  for (; used != 0; used &= used - 1) {
    const auto effect = static_cast<Effects>(used & -used);
    int gain = 0;
    for (std::size_t i = 0; i < spans.size(); ++i)
      gain += scored.is_chosen[i] && (spans[i].effects & effect) != 0 ? spans_[i].gain : 0;
    if (gain < cost_of_new_effects(effect, *weights_)) idle |= effect;
  }
  if (idle == 0 || std::ranges::all_of(spans, [idle](const Span& span) { return (span.effects & idle) != 0; }))
    return false;
  for (std::size_t i = 0; i < spans.size(); ++i) spans_[i].is_banned = (spans[i].effects & idle) != 0;
  return true;
}

bool PassageScorer::score(ScoredReading& scored, const ReadingPrior& prior, const ScoredReading* rival) {
  const std::vector<Span>& spans = scored.reading.spans;
  if (scored.reading.pieces.empty() || !score_spans(scored, prior.source, rival)) return false;
  if (spans.size() == 1) {
    scored.is_chosen[0] = true;
  } else {
    // The spans that look better by themselves give the language, in which all are then weighed.
    if (std::ranges::count(scored.is_chosen, true) == 0) scored.is_chosen.flip();
    const model::Language language = total(scored, prior).best_language();
    for (std::size_t i = 0; i < spans.size(); ++i) {
      spans_[i].gain = cost_as_is(spans[i], language) - costs_[scored.costs[i]][language] - spans[i].assumed_cost;
    }
    choose_spans(scored, prior.switching);
    if (ban_idle_effects(scored, prior.known_effects)) choose_spans(scored, prior.switching);
  }

  scored.effects = 0;
  scored.hash = 0;
  int switches = 0;
  std::optional<bool> was_garbled;
  const auto pass = [&](bool is_garbled) { switches += std::exchange(was_garbled, is_garbled) == !is_garbled ? 1 : 0; };
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (spans_[i].follows_correct) pass(false);
    pass(scored.is_chosen[i]);
    if (!scored.is_chosen[i] || !has_pieces(spans[i])) continue;
    scored.effects |= spans[i].effects;
    scored.hash = mixed(scored.hash, hash_of(scored.reading.pieces_of(spans[i])));
  }
  if (ends_correct_) pass(false);

  const LineCosts sum = total(scored, prior);
  scored.language = sum.best_language();
  scored.encoding_cost = prior.by_language == nullptr ? 0 : prior.cost_in(scored.language);
  scored.cost = sum.by_language[scored.language] + switches * prior.switching +
                cost_of_new_effects(scored.effects & ~prior.known_effects, *weights_);
  work += 2;
  return scored.hash != 0;
}

Fit PassageScorer::measure_fit(const ScoredReading& scored) {
  Fit fit;
  // Two characters beyond ASCII side by side, in a word that no language would have.
  const auto looks_garbled = [](std::u32string_view word, const WordCosts& costs) {
    const auto are_both_paged = [](char32_t left, char32_t right) {
      return in_range(left, 0x80, 0x2DFF) && !is_ascii(right);
    };
    return std::ranges::adjacent_find(word, are_both_paged) != word.end() &&
           costs.lowest > usual_cost_of(word, odd_language) + nats(5);
  };
  const auto is_ordinary = [&scored](std::u32string_view word, const WordCosts& costs) {
    // No misreading gives an emoji.
    if (std::ranges::all_of(word, [](char32_t c) {
          return c > 0xFFFF || in_range(c, 0x2600, 0x27BF) || c == 0xFE0F || c == replacement_character;
        }))
      return true;
    const auto lanes = std::span(costs.excess.by_language).first(model::language_count);
    return std::ranges::any_of(
        std::array{scored.language, model::Language(std::ranges::min_element(lanes) - lanes.begin())},
        [&](model::Language language) {
          return is_spelled_as_usual(word, language) &&
                 costs[language] <= usual_cost_of(word, language) * 4 / 3 + nats(6);
        });
  };
  std::size_t next_word = 0;
  const auto keep_words_until = [&](std::size_t end) {
    for (; next_word < end; ++next_word) {
      if (garbled_->words[next_word].is_plain) continue;
      const std::u32string_view word = text_of(*garbled_, garbled_->words[next_word]);
      const WordCosts& costs = costs_[word_costs_[next_word] - 1];
      ++fit.kept_words;
      fit.broken_words += looks_garbled(word, costs) ? 1 : 0;
      fit.odd_kept_words += is_ordinary(word, costs) ? 0 : 1;
      if (is_repeat_[next_word]) continue;
      fit.kept_cost += costs[scored.language];
      fit.kept_usual_cost += usual_cost_of(word, scored.language);
    }
  };
  std::u32string given;
  std::vector<std::size_t> counted;
  for (std::size_t i = 0; i < scored.costs.size(); ++i) {
    const Span& span = scored.reading.spans[i];
    if (!scored.is_chosen[i]) continue;
    keep_words_until(span.first_word);
    next_word = span.end_word;
    text_.clear();
    append_with_pieces(text_, garbled_->text, span.begin, span.end, scored.reading.pieces_of(span));
    fit.stray_words += span.has_stray ? 1 : 0;
    fit.broken_words += span.has_stray && looks_garbled(text_, costs_[scored.costs[i]]) ? 1 : 0;
    const std::u32string_view before = text_of(*garbled_, garbled_->words[span.first_word]);
    if (has_pieces(span) && std::ranges::any_of(before, is_ascii_letter) &&
        is_ordinary(before, costs_[costs_of_word(span.first_word)])) {
      ++fit.ordinary_words;
      const int loss = costs_[scored.costs[i]][scored.language] - cost_as_is(span, scored.language);
      fit.spoiled_words += loss > nats(weights_->spoiled_word) ? 1 : 0;
    }
    fit.changed_words += has_pieces(span) ? 1 : 0;
    if (std::ranges::count(counted, scored.costs[i]) > 0) continue;
    counted.push_back(scored.costs[i]);
    fit.cost += costs_[scored.costs[i]][scored.language];
    fit.usual_cost += usual_cost_of(text_, scored.language);
    given.clear();
    for (const Piece& piece : scored.reading.pieces_of(span)) {
      if (given.find(piece.character) != given.npos) continue;
      given += piece.character;
      fit.trail_bytes += utf8_size(piece.character) - 1;
    }
  }
  keep_words_until(garbled_->words.size());
  return fit;
}

}  // namespace charsift::repair
