#include "text/repair/judge.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <numeric>
#include <utility>

#include "text/repair/plausibility.hpp"
#include "text/repair/shortlist.hpp"

namespace charsift::repair {
namespace {

using Outcome = Verdict::Outcome;

/// The right reading is among the first few different ones of a shortlist.
constexpr std::size_t most_legacy_readings = 10;

bool has_combining_marks(const Codec& page) noexcept {
  return std::ranges::any_of(page.characters, [](char16_t c) { return in_range(c, 0x300, 0x36F); });
}

/// Whether markup or code holds words of more scripts than any encoding but UTF-8 has. Only single words of it could be
/// garbled, and to try all misreadings on each would take long.
bool is_medley(std::u32string_view text) noexcept {
  constexpr std::size_t fewest_scripts = 5;
  if (2 * std::ranges::count_if(text, is_ascii) <= std::ssize(text)) return false;
  std::bitset<256> scripts;
  for (std::size_t at = 2; at < text.size(); ++at) {
    if (is_ascii(text[at]) || !is_letter(text[at])) continue;
    // UTF-16 that is misread has letters of all scripts too, but no words.
    const model::Script script = model::script_of(text[at]);
    if (model::script_of(text[at - 1]) == script && model::script_of(text[at - 2]) == script)
      scripts.set(static_cast<std::size_t>(script));
  }
  return scripts.count() >= fewest_scripts;
}

}  // namespace

std::size_t Judge::take_work() noexcept { return std::exchange(scorer_.work, 0) + (inner_ ? inner_->take_work() : 0); }

/// Returns whether NFC would join any characters of `text`.
bool Judge::compose(std::u32string_view text) {
  if (std::ranges::none_of(text, [](char32_t c) { return c >= 0x300 && kind(c) == Kind::combining; })) return false;
  composed_.clear();
  composed_starts_.clear();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (const char32_t joined = at > 0 ? model::compose(composed_.back(), text[at]) : 0) {
      composed_.back() = joined;
    } else {
      composed_ += text[at];
      composed_starts_.push_back(static_cast<std::uint32_t>(at));
    }
  }
  composed_starts_.push_back(static_cast<std::uint32_t>(text.size()));
  return composed_.size() < text.size();
}

void Judge::uncompose_pieces() {
  const bool was_decomposed = std::ranges::any_of(pieces_, [this](const Piece& piece) {
    return composed_starts_[piece.end] - composed_starts_[piece.begin] > piece.end - piece.begin;
  });
  for (Piece& piece : pieces_) {
    piece.begin = composed_starts_[piece.begin];
    piece.end = composed_starts_[piece.end];
    if (was_decomposed) piece.effects |= effect::decomposed;
  }
}

Verdict Judge::judge(const Trial& trial) {
  if (!compose(trial.text)) return judge_text(trial, trial.text);
  const Verdict composed = judge_text(trial, composed_);
  uncompose_pieces();
  if (!is_scoring_) return composed;
  // The marks may also be bytes of their own, as in windows-1258, or come of NFKC.
  std::vector<Piece> pieces = std::move(pieces_);
  const Verdict separate = judge_text(trial, trial.text);
  if (separate.misreading && (!composed.misreading || separate.surplus > composed.surplus)) return separate;
  pieces_ = std::move(pieces);
  return composed;
}

std::optional<int> Judge::gain_of(const Trial& trial, Misreading misreading) {
  const bool is_composed = compose(trial.text) && !has_combining_marks(catalog_[misreading.read]);
  start(trial, is_composed ? composed_ : trial.text);
  consider(misreading);
  if (best_.total == INT32_MAX) return is_neutral_ ? std::nullopt : std::optional(INT32_MIN);
  take_pieces(best_.scored);
  if (is_composed) uncompose_pieces();
  return scorer_.cost() - best_.scored.cost + best_.scored.encoding_cost;
}

void Judge::start(const Trial& trial, std::u32string_view text) {
  trial_ = &trial;
  split_words(text, words_);
  garbled_ = {text, words_, trial.is_cut, trial.may_gain_syntax};
  is_scoring_ = is_neutral_ = false;
  best_.total = INT32_MAX;
  rivals_.clear();
  tried_.clear();
  pieces_.clear();
  scorer_.work += 2 + text.size() / 32;
}

void Judge::start_scoring() {
  if (std::exchange(is_scoring_, true)) return;
  LineCosts priors;
  trial_->languages.fill_priors(priors, weights_);
  scorer_.start(garbled_, priors, weights_);
  is_spelled_as_usual_ = is_spelled_as_usual(garbled_.text, scorer_.language());
}

Judge& Judge::inner() {
  if (!inner_) inner_ = std::make_unique<Judge>(space_);
  inner_->depth_ = depth_ + 1;
  return *inner_;
}

/// For a passage that is plainly to be left alone. Of a long one it searches only the unusual words.
std::optional<Verdict> Judge::verdict_if_plain(const Trial& trial, std::u32string_view text) {
  if (space_.is_named()) return std::nullopt;
  const std::optional<model::Language> language = language_if_ordinary(text, trial.is_joined);
  const std::u32string_view part = language ? excerpts_.unusual_part(text, *language) : text;
  if (part.empty()) return Verdict{.language = language.value_or(odd_language)};
  // A menu of languages has a word of each. Among much correct text, so few could not gain enough to be repaired.
  const bool is_trusted = trial.evidence.is_trusted();
  if (const auto own = is_trusted ? language_of_few_words(text, words_) : std::nullopt)
    return Verdict{.language = *own};
  if (!language || part.size() == text.size()) return std::nullopt;

  const Evidence none;
  LanguageTally with_own = trial.languages;
  with_own.count(*language);
  Verdict verdict = inner().judge({.text = part,
                                   .evidence = trial.evidence.known().empty() ? trial.evidence : none,
                                   .languages = with_own,
                                   .is_excerpt = true});
  verdict.language = *language;
  // The rest of the passage could add this much by telling its language.
  const bool is_hopeless = is_trusted && verdict.outcome == Outcome::weak && verdict.surplus < -nats(6);
  return verdict.outcome == Outcome::correct || is_hopeless ? std::optional(verdict) : std::nullopt;
}

Verdict Judge::judge_text(const Trial& trial, std::u32string_view text) {
  if (trial.evidence.known().empty() && !trial.is_excerpt) {
    is_scoring_ = false;
    pieces_.clear();
    scorer_.work += 2 + text.size() / 64;
    if (const std::optional<Verdict> verdict = verdict_if_plain(trial, text)) return *verdict;
  }
  start(trial, text);
  const KnownMisreading* leader = trial.evidence.leader();
  if (leader != nullptr) consider(leader->misreading);
  const bool is_neutral = is_neutral_;
  // The bytes of UTF-8 fit most legacy encodings too.
  if (std::string bytes; leader != nullptr && is_utf8_behind(text, catalog_.page(catalog_.commonest().read), bytes))
    consider(catalog_.commonest());
  if (is_beyond_doubt()) return decide();
  for (const KnownMisreading& known : trial.evidence.known()) {
    if (&known != leader && ((known.is_established && known.count >= 1) || known.is_refuted))
      consider(known.misreading);
  }
  if (best_.total == INT32_MAX && !trial.evidence.known().empty()) {
    if (std::optional<Verdict> verdict = verdict_if_plain(trial, text)) {
      verdict->is_neutral = is_neutral;
      return *verdict;
    }
  }

  start_scoring();
  // The shortlist goes by one language, and a line of several may give it none that has this.
  const CodecId western = catalog_.commonest().read;
  if (std::ranges::any_of(text, is_c1_control)) consider({western, western});
  if (!trial.is_hurried && !is_medley(text)) {
    // Once a legacy misreading has made much better text of it, only that one's twins are in question.
    const bool is_legacy = best_.total != INT32_MAX && best_.misreading.written != catalog_.utf8() &&
                           scorer_.cost() - best_.total > nats(100) &&
                           scorer_.measure_fit(best_.scored).kept_words == 0;
    if (!is_legacy) search_utf8();
    if (!is_legacy) search_wide();
    const bool is_in_vain = trial.evidence.is_trusted() && !space_.is_named() && !trial.is_joined &&
                            scorer_.most_gain() < nats(weights_.legacy_margin) + trial.evidence.protection();
    if (!is_in_vain && !is_utf8_beyond_doubt()) search_legacy();
  } else {
    consider(catalog_.commonest());
  }
  Verdict verdict = decide();
  verdict.is_neutral = is_neutral;
  return verdict;
}

/// Returns whether that changes anything.
bool Judge::undo(Misreading misreading, Effects known_effects) {
  Reading& reading = current_.scored.reading;
  reading.clear();
  if (misreading.written == catalog_.utf8() && misreading.read < catalog_.single_byte_count()) {
    const auto is_lead = [&](char32_t c) {
      const std::uint8_t byte = is_ascii(c) ? 0 : catalog_.bytes_of(c).bytes[misreading.read];
      return byte != 0 && (byte >= 0xC2 || catalog_[misreading.read].other_case[byte - 0x80] >= 0xC2);
    };
    if (std::ranges::none_of(garbled_.text, is_lead)) return false;
    start_scoring();
    undo_utf8_as_single_byte(garbled_, catalog_, misreading.read,
                             {weights_, scorer_.languages(), known_effects, !trial_->is_hurried, scorer_.work},
                             reading);
  } else {
    undo_by_transcoding(garbled_, catalog_, misreading, weights_, reading);
    is_neutral_ =
        reading.pieces.empty() && std::ssize(reading.spans) == std::ranges::count(words_, false, &Word::is_plain);
  }
  scorer_.work += 1 + garbled_.text.size() / 64;
  return !reading.pieces.empty();
}

const KnownMisreading* Judge::established(Misreading misreading) const noexcept {
  const KnownMisreading* own = trial_->evidence.find(misreading);
  if (own != nullptr && own->is_established) return own;
  const KnownMisreading* leader = trial_->evidence.leader();
  return leader != nullptr && leader->is_twin(misreading, catalog_) ? leader : nullptr;
}

void Judge::consider(Misreading misreading) {
  if (!space_.allows(misreading)) return;
  const KnownMisreading* known = established(misreading);
  const Effects known_effects = known != nullptr ? known->usual_effects() : 0;
  if (!undo(misreading, known_effects)) return;
  ScoredReading& scored = current_.scored;
  const std::uint64_t hash = hash_of(scored.reading.pieces);
  // The same changes make a better story if they account for more of the words that stay.
  const auto tried = std::ranges::find(tried_, hash, &Tried::hash);
  const std::size_t spans = scored.reading.spans.size();
  if (tried != tried_.end() && tried->spans >= spans) return;
  (tried == tried_.end() ? tried_.emplace_back() : *tried) = {hash, spans};
  start_scoring();

  const bool is_utf8 = misreading.written == catalog_.utf8();
  // A twin has yet to show that it is the better one.
  const int known_hurdle =
      known == nullptr ? 0
                       : trial_->evidence.hurdle(*known, catalog_) + (known->misreading == misreading ? 0 : nats(1));
  const auto is_western = [](const Piece& piece) {
    return piece.character < 0x100 || in_range(piece.character, U'Α', U'ω') || in_range(piece.character, U'–', U'™');
  };
  const bool is_typical = misreading == catalog_.commonest() && std::ranges::all_of(scored.reading.pieces, is_western);
  const double change = is_typical ? weights_.typical_switch : is_utf8 ? weights_.utf8_switch : weights_.legacy_switch;
  // Where nearly all lines are garbled, so are nearly all words.
  const int switching = nats(change) + std::max(-known_hurdle, 0);
  const bool has_prior =
      catalog_[misreading.written].family < Family::utf8 && known == nullptr && !space_.named_written;
  // One character in seven of a double-byte encoding is UTF-8 by accident, and in a sorted table whole rows are.
  const bool is_self_checking =
      catalog_[misreading.written].family >= Family::utf8 && catalog_[misreading.read].family != Family::double_byte;
  const ReadingPrior prior{has_prior ? &catalog_[misreading.written].language_costs : nullptr,
                           static_cast<int>(8 * weights_.written_share),
                           is_everyday(misreading) ? nats(weights_.commonest_margin) : nats(weights_.unused_encoding),
                           switching,
                           known_effects,
                           is_self_checking || is_everyday(misreading) ? Source::utf8_repair : Source::legacy_repair};
  if (!scorer_.score(scored, prior, best_.total == INT32_MAX ? nullptr : &best_.scored)) return;

  int hurdle = known_hurdle;
  // That a file has shown these in only a few passages makes them no less likely than in any other.
  const bool is_likely_alone = is_utf8 || is_everyday(misreading);
  if (known == nullptr && !is_everyday(misreading) && scored.effects == 0)
    misreading.read = likeliest_reader(misreading, scored.language);
  if (known == nullptr || is_likely_alone)
    hurdle = hurdle_alone(misreading, scored.language) + hurdle_for_shape(misreading, scored);
  // Correct text gives these so easily that garbled passages nearby are no proof.
  const int for_signs = space_.is_named() ? 0 : hurdle_for_trailing_signs(misreading, scored);
  hurdle = known != nullptr && for_signs == 0 ? std::min(hurdle, known_hurdle) : hurdle + for_signs;
  // Twins differ in a few characters, of which the model makes too little.
  if (known != nullptr && !is_likely_alone && !known->is_named)
    hurdle += (gives_usual_spelling(scored) ? -1 : 1) * nats(weights_.unusual_result);
  current_.misreading = misreading;
  current_.total = scored.cost + hurdle;
  current_.known = known;
  rivals_.push_back({misreading, scored.hash, current_.total});
  if (current_.total < best_.total) std::swap(best_, current_);
}

void Judge::search_utf8() {
  // For each single-byte encoding: how often a lead is followed by a trail.
  std::array<int, most_single_byte> pairs{};
  std::uint64_t leads = 0;
  for (const char32_t c : garbled_.text) {
    const CharacterBytes& own = catalog_.bytes_of(c);
    for (std::uint64_t both = leads & own.trails; both != 0; both &= both - 1) ++pairs[std::countr_zero(both)];
    leads = own.leads;
  }
  int most = 1;
  for (std::size_t id = 0; id < catalog_.single_byte_count(); ++id)
    most = std::max(most, space_.may_have_read(static_cast<CodecId>(id)) ? pairs[id] : 0);

  std::vector<std::uint64_t> seen;
  for (std::size_t id = 0; id < catalog_.single_byte_count(); ++id) {
    const Misreading misreading{catalog_.utf8(), static_cast<CodecId>(id)};
    // The commonest is tried even if none of its sequences is whole.
    if (!space_.allows(misreading) ||
        (2 * pairs[id] < most && misreading != catalog_.commonest() && !space_.named_read))
      continue;
    const std::uint64_t bytes = std::accumulate(
        garbled_.text.begin(), garbled_.text.end(), std::uint64_t{0},
        [&](std::uint64_t hash, char32_t c) { return hash * 0x1'0000'01B3 + catalog_.bytes_of(c).bytes[id]; });
    if (std::ranges::count(seen, bytes) > 0) continue;
    seen.push_back(bytes);
    consider(misreading);
  }
}

/// UTF-8 that was read as an encoding of several bytes, and UTF-16 that was read in the wrong byte order.
void Judge::search_wide() {
  if (std::ranges::none_of(garbled_.text,
                           [this](char32_t c) { return in_range(c, 0x900, 0xFFFC) && catalog_.bytes_of(c).held == 0; }))
    return;
  int as_is = 0, swapped = 0;
  for (const char32_t c : garbled_.text) {
    if (!in_range(c, 0x80, 0xFFFC)) continue;
    as_is += lowest_cost(c);
    swapped += lowest_cost((c >> 8 | c << 8) & 0xFFFF);
  }
  for (auto id = static_cast<CodecId>(catalog_.single_byte_count()); id < catalog_.utf8(); ++id) {
    consider({catalog_.utf8(), id});
    if (catalog_[id].encoding == Encoding::utf_16le && swapped < as_is) {
      const CodecId other = *catalog_.find(Encoding::utf_16be);
      consider({id, other});
      consider({other, id});
    }
  }
}

void Judge::search_legacy() {
  const KnownMisreading* leader = trial_->evidence.leader();
  const std::optional<CodecId> usual_reader = leader != nullptr ? std::optional(leader->misreading.read) : std::nullopt;
  const std::size_t enough = tried_.size() + most_legacy_readings;
  for (const Misreading misreading :
       shortlist_legacy(garbled_, space_, scorer_.languages(), usual_reader, scorer_.work)) {
    if (tried_.size() < enough || space_.named_written) consider(misreading);
  }
}

void Judge::take_pieces(const ScoredReading& scored) {
  pieces_.clear();
  for (std::size_t i = 0; i < scored.is_chosen.size(); ++i) {
    const std::span<const Piece> own = scored.reading.pieces_of(scored.reading.spans[i]);
    if (scored.is_chosen[i]) pieces_.insert(pieces_.end(), own.begin(), own.end());
  }
  result_.clear();
  append_with_pieces(result_, garbled_.text, 0, garbled_.text.size(), pieces_);
}

/// Whether the best so far accounts for the whole passage so well that the rest of the search can be spared.
bool Judge::is_beyond_doubt() {
  if (best_.total == INT32_MAX || scorer_.cost() <= best_.total) return false;
  const Fit fit = scorer_.measure_fit(best_.scored);
  if (fit.kept_words + fit.broken_words > 0) return false;
  take_pieces(best_.scored);
  return fit.cost <= weights_.fit_ratio * fit.usual_cost && is_spelled_as_usual(result_, best_.scored.language);
}

/// Bytes are hardly ever UTF-8 by accident, so then a legacy reading is not tried, even if it has commoner characters.
bool Judge::is_utf8_beyond_doubt() {
  if (best_.total == INT32_MAX || best_.misreading.written != catalog_.utf8()) return false;
  const Fit fit = scorer_.measure_fit(best_.scored);
  if (fit.kept_words + fit.broken_words > 0) return false;
  const bool is_commonest = best_.misreading == catalog_.commonest();
  const int surplus = scorer_.cost() - best_.total;
  // Two characters of GBK are two sequences often enough, but then seldom of good text.
  if (fit.trail_bytes <= 2 && fit.cost > 2 * fit.usual_cost + nats(weights_.fit_slack)) return false;
  if (is_commonest && best_.scored.effects == 0 && fit.stray_words == 0 && fit.trail_bytes >= 2) return surplus > 0;
  return surplus > nats(12) && (fit.trail_bytes >= 3 || is_commonest);
}

}  // namespace charsift::repair
