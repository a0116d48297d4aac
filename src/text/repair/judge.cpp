#include "text/repair/judge.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "text/detect/languages.hpp"
#include "text/repair/plausibility.hpp"
#include "text/repair/shortlist.hpp"
#include "text/repair/substitution.hpp"

namespace charsift::repair {
namespace {

using Outcome = Verdict::Outcome;
using Objection = Verdict::Objection;

/// The right reading is among the first few different ones of a shortlist.
constexpr std::size_t most_legacy_readings = 10;
/// A misreading that misses its hurdle by less is worth a warning.
constexpr int warning_reach = nats(3);
/// A line with this many letters is no longer short.
constexpr double letters_of_long_line = 30;
constexpr std::size_t deepest_look = 3;

bool has_combining_marks(const Codec& page) noexcept {
  return std::ranges::any_of(page.characters, [](char16_t c) { return in_range(c, 0x300, 0x36F); });
}

/// Text is often read by the programs of those who speak its language.
int reader_cost(const Codec& read, model::Language language) noexcept {
  return std::min<int>(read.share_cost, read.language_costs.by_language[language] + nats(1));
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

/// The language of a passage that is plainly correct. Of a long one it searches only the unusual words.
std::optional<model::Language> Judge::language_if_correct(const Trial& trial, std::u32string_view text) {
  const std::optional<model::Language> language =
      space_.is_named() ? std::nullopt : language_if_ordinary(text, trial.is_joined);
  const std::u32string_view part = language ? unusual_part(text, *language, excerpt_) : text;
  if (part.empty()) return language;
  if (part.size() == text.size()) return std::nullopt;
  const Evidence none;
  LanguageTally with_own = trial.languages;
  with_own.count(*language);
  const Verdict verdict = inner().judge({.text = part, .evidence = none, .languages = with_own, .is_excerpt = true});
  return verdict.outcome == Outcome::correct ? language : std::nullopt;
}

Verdict Judge::judge_text(const Trial& trial, std::u32string_view text) {
  if (trial.evidence.known().empty() && !trial.is_excerpt) {
    is_scoring_ = false;
    pieces_.clear();
    scorer_.work += 2 + text.size() / 64;
    if (const auto language = language_if_correct(trial, text)) return {.language = *language};
  }
  start(trial, text);
  const KnownMisreading* leader = trial.evidence.leader();
  if (leader != nullptr) consider(leader->misreading);
  const bool is_neutral = is_neutral_;
  // The bytes of UTF-8 fit most legacy encodings too.
  if (leader != nullptr && is_wholly_commonest_garble(text)) consider(catalog_.commonest());
  if (is_beyond_doubt()) return decide();
  for (const KnownMisreading& known : trial.evidence.known()) {
    if (&known != leader && ((known.is_established && known.count >= 1) || known.is_refuted))
      consider(known.misreading);
  }
  if (best_.total == INT32_MAX && !trial.evidence.known().empty()) {
    if (const auto language = language_if_correct(trial, text))
      return {.language = *language, .is_neutral = is_neutral};
  }

  start_scoring();
  // The shortlist goes by one language, and a line of several may give it none that has this.
  const CodecId western = catalog_.commonest().read;
  if (std::ranges::any_of(text, is_c1_control)) consider({western, western});
  if (!trial.is_hurried) {
    // Once a legacy misreading has made much better text of it, only that one's twins are in question.
    const bool is_legacy = best_.total != INT32_MAX && best_.misreading.written != catalog_.utf8() &&
                           scorer_.cost() - best_.total > nats(100) &&
                           scorer_.measure_fit(best_.scored).kept_words == 0;
    if (!is_legacy) search_utf8();
    if (!is_legacy) search_wide();
    if (!is_utf8_beyond_doubt()) search_legacy();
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

/// UTF-8 read as windows-1252, and that read as ISO-8859-1, are far commoner than the others, so that they turn up in
/// otherwise correct files all the time.
bool Judge::is_everyday(Misreading misreading) const noexcept {
  const CodecId western = catalog_.commonest().read;
  return misreading == catalog_.commonest() || misreading == Misreading{western, western};
}

/// Of the encodings that give the passage the same bytes as the misreading's reader, the search tries only one.
CodecId Judge::likeliest_reader(Misreading misreading, model::Language language) const noexcept {
  CodecId likeliest = misreading.read;
  if (likeliest >= catalog_.single_byte_count()) return likeliest;
  for (CodecId id = 0; id < catalog_.single_byte_count(); ++id) {
    const auto has_same_byte = [&](char32_t c) {
      return catalog_.bytes_of(c).bytes[id] == catalog_.bytes_of(c).bytes[misreading.read];
    };
    if (reader_cost(catalog_[id], language) < reader_cost(catalog_[likeliest], language) && space_.may_have_read(id) &&
        id != misreading.written && std::ranges::all_of(garbled_.text, has_same_byte))
      likeliest = id;
  }
  return likeliest;
}

/// The hurdle of a misreading that the file has not shown, without the cost of the encoding that was written.
int Judge::hurdle_alone(Misreading misreading, model::Language language) const noexcept {
  const int protection = trial_->evidence.protection();

  if (is_everyday(misreading)) return nats(weights_.commonest_margin) + protection / 4;
  const Codec &read = catalog_[misreading.read], &written = catalog_[misreading.written];
  const int reader = space_.named_read ? 0
                     : read.family == Family::utf16
                         ? nats(weights_.utf16_margin)
                         : static_cast<int>(weights_.read_share * reader_cost(read, language));
  if (space_.is_named()) return reader;
  if (written.family == Family::utf8) {
    // Once it is plain that UTF-8 was misread, only the readers' shares tell which of them it was.
    const auto commonest = std::ranges::find(rivals_, catalog_.commonest(), &Rival::misreading);
    const bool is_plain = commonest != rivals_.end() && commonest->total < scorer_.cost();
    if (misreading == trial_->outer) return nats(weights_.commonest_margin);
    return reader +
           (is_plain ? nats(weights_.commonest_margin) + protection / 4 : nats(weights_.utf8_margin) + protection);
  }
  const double shortness = std::max(1 - static_cast<double>(scorer_.letter_count()) / letters_of_long_line, 0.0);
  return reader +
         nats(weights_.legacy_margin + shortness * weights_.short_margin +
              (is_spelled_as_usual_ ? weights_.usual_spelling : 0)) +
         protection;
}

bool Judge::gives_usual_spelling(const ScoredReading& scored) {
  result_.clear();
  append_with_pieces(result_, garbled_.text, 0, garbled_.text.size(), scored.reading.pieces);
  return is_spelled_as_usual(result_, scored.language);
}

/// For a reading that only joins the last letters of words with the signs behind them: `Ø±0.1`, `HYVÄ…`, `Σ°`.
int Judge::hurdle_for_trailing_signs(Misreading misreading, std::span<const Piece> pieces) const noexcept {
  const std::u32string_view text = garbled_.text;
  bool is_latin1 = true;
  for (const Piece& piece : pieces) {
    const Kind before = kind(character_before(text, piece.begin));
    const char32_t sign = text[piece.end - 1];
    if (piece.end != piece.begin + 2 || is_letter(sign) || is_c1_control(sign) || before == Kind::small ||
        is_letter(character_at(text, piece.end)))
      return 0;
    // Its two leads end few words but Portuguese ones in capitals.
    const bool is_everyday_lead = misreading == catalog_.commonest() && piece.character < 0x100;
    if (is_everyday_lead && (before != Kind::capital || kind(sign) != Kind::closing)) return 0;
    is_latin1 &= is_everyday_lead;
  }
  return nats(weights_.letter_and_sign) / (is_latin1 ? 2 : 1);
}

/// What the language model misses of a reading that correct text gives easily.
int Judge::hurdle_for_shape(Misreading misreading, const ScoredReading& scored) {
  if (misreading == catalog_.commonest() || misreading == trial_->outer || space_.is_named()) return 0;
  const std::vector<Piece>& pieces = scored.reading.pieces;
  const char32_t first = pieces[0].character;
  if (catalog_[misreading.written].family >= Family::utf8) {
    return pieces.size() == 1 && utf8_size(first) == 2 && !is_letter(first) ? nats(weights_.single_sign) : 0;
  }
  const bool is_usual = gives_usual_spelling(scored);
  if (is_everyday(misreading)) {
    // DOS and the Mac have their commonest letters there.
    const auto is_in_place = [this](const Piece& piece) {
      return is_letter(piece.character) || kind(piece.character) == Kind::joiner ||
             is_usual_punctuation(result_, piece.begin) ||
             !(is_letter(character_before(result_, piece.begin)) || is_letter(character_at(result_, piece.end)));
    };
    return std::ranges::any_of(pieces, is_in_place) ? 0 : nats(weights_.odd_punctuation);
  }
  // To the model, a word gets much cheaper when its one rare letter turns into a sign beside it.
  const bool trims_words = !is_letter(first) && std::ranges::all_of(pieces, [&](const Piece& piece) {
    return piece.character == first && kind(garbled_.text[piece.begin]) == Kind::small &&
           is_letter(character_before(garbled_.text, piece.begin)) != is_letter(character_at(garbled_.text, piece.end));
  });
  // So it does when it falls into two.
  const bool splits_words =
      std::ranges::all_of(pieces, [](const Piece& piece) { return piece.character == U'\u00A0'; });
  return (trims_words || splits_words ? nats(weights_.letter_to_sign) : 0) +
         (is_usual ? 0 : nats(weights_.unusual_result));
}

/// Code and formulas use some odd character again and again, as in `x×y`, and the model charges for it each time. So a
/// reading that changes one or two gains only once for each, unless it gives just what the plain words' language has.
/// This is for the winner only, so that it helps no worse reading to win.
int Judge::hurdle_for_few_characters() const {
  const ScoredReading& scored = best_.scored;
  if (best_.known != nullptr || catalog_[best_.misreading.written].family >= Family::utf8 ||
      is_everyday(best_.misreading) || space_.is_named())
    return 0;
  // What a character costs that the language lacks, and what an odd sign saves by standing among ASCII signs.
  constexpr int gain_per_character = nats(14), in_code = nats(10);
  const std::u32string_view text = garbled_.text;
  std::u32string changed;
  const bool is_code = text.find_first_of(U"={}[]<>_$#\\/*+|\t") != text.npos;
  bool is_native = is_spelled_as_usual(result_, scored.language), is_in_word = false;
  for (const Piece& piece : pieces_) {
    if (piece.begin < piece.end && changed.find(text[piece.begin]) == changed.npos) changed += text[piece.begin];
    if (changed.size() > 2) return 0;
    const Kind own = kind(piece.character);
    const bool is_punctuation = own >= Kind::opening && own <= Kind::joiner;
    is_native &= piece.character != U'\u00A0' && (model::is_letter(own) || is_punctuation || !is_code);
    is_in_word |= is_letter(character_before(text, piece.begin)) || is_letter(character_at(text, piece.end));
  }
  const LineCosts& plain = scorer_.languages();
  if (is_native && (is_in_word || !is_code) &&
      plain.by_language[scored.language] < plain.by_language[plain.best_language()] + nats(5))
    return 0;
  const int gain = scorer_.cost() - scored.cost + scored.encoding_cost;
  return std::max(gain - static_cast<int>(changed.size()) * gain_per_character, 0) + (is_code ? in_code : 0);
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
  // Where nearly all lines are garbled, so are nearly all words.
  const int switching = nats(is_utf8 ? weights_.utf8_switch : weights_.legacy_switch) + std::max(-known_hurdle, 0);
  const bool has_prior =
      catalog_[misreading.written].family < Family::utf8 && known == nullptr && !space_.named_written;
  const ReadingPrior prior{
      has_prior ? &catalog_[misreading.written].language_costs : nullptr,
      static_cast<int>(8 * weights_.written_share),
      nats(weights_.unused_encoding),
      switching,
      known_effects,
      catalog_[misreading.written].family >= Family::utf8 ? Source::utf8_repair : Source::legacy_repair};
  if (!scorer_.score(scored, prior, best_.total == INT32_MAX ? nullptr : &best_.scored)) return;

  int hurdle = known_hurdle;
  // That a file has shown these in only a few passages makes them no less likely than in any other.
  const bool is_likely_alone = is_utf8 || is_everyday(misreading);
  if (known == nullptr && !is_likely_alone) misreading.read = likeliest_reader(misreading, scored.language);
  if (known == nullptr || is_likely_alone)
    hurdle = hurdle_alone(misreading, scored.language) + hurdle_for_shape(misreading, scored);
  // Correct text gives these so easily that a few garbled passages nearby are no proof.
  const bool is_settled = space_.is_named() || (known != nullptr && trial_->evidence.is_pervasive(*known));
  const int for_signs = is_settled ? 0 : hurdle_for_trailing_signs(misreading, scored.reading.pieces);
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

/// Whether all that the winner undoes is leads that stand alone, as letters do in a list of them. One that gives a word
/// before another word is more than that.
bool Judge::is_only_lone_leads() const noexcept {
  return std::ranges::all_of(pieces_, [text = garbled_.text](const Piece& piece) {
    const char32_t before = character_before(text, piece.begin),
                   next = piece.begin + 1 < text.size() ? text[piece.begin + 1] : '\n';
    return (piece.effects & (effect::plain_space | effect::collapsed_space)) != 0 && is_ascii(next) &&
           !is_letter(before) && (next != ' ' || (!is_letter(piece.character) && before == ' '));
  });
}

/// The same for a table of East Asian characters. Each is two letters in some other encoding, or one in UTF-8, but no
/// text has only such words.
bool Judge::is_only_lone_wide_characters() const noexcept {
  if (catalog_[best_.misreading.read].family != Family::double_byte) return false;
  const bool is_utf8 = best_.misreading.written == catalog_.utf8();
  return std::ranges::all_of(pieces_, [is_utf8, text = garbled_.text](const Piece& piece) {
    if (piece.begin == piece.end) return !is_utf8;
    return !is_letter(character_before(text, piece.begin)) && !is_letter(character_at(text, piece.end)) &&
           (is_utf8 ? in_range(piece.character, 0x370, 0x7FF) : piece.end == piece.begin + 1);
  });
}

Verdict Judge::decide() {
  Verdict verdict{.language = scorer_.language()};
  // No text is written with these, so something has happened to it.
  if (std::ranges::any_of(garbled_.text, is_c1_control)) verdict.outcome = Outcome::doubtful;
  if (best_.total == INT32_MAX) return verdict;
  take_pieces(best_.scored);
  // To find that bytes were dropped, and not which, is no repair.
  const auto is_unrestored = [](const Piece& piece) {
    return piece.is_lost && (piece.effects & effect::dropped_byte) != 0;
  };
  if (best_.known == nullptr &&
      (std::ranges::all_of(pieces_, is_unrestored) || is_only_lone_leads() || is_only_lone_wide_characters()))
    return verdict;

  verdict.gain = scorer_.cost() - best_.scored.cost + best_.scored.encoding_cost;
  verdict.surplus = scorer_.cost() - best_.total - hurdle_for_few_characters();
  // Where all else is garbled, even a passage that reads better as it stands may be.
  const bool is_exception = best_.known != nullptr && !is_everyday(best_.misreading) &&
                            trial_->evidence.is_pervasive(*best_.known) && verdict.surplus > -2 * warning_reach;
  if (verdict.gain <= nats(2) && verdict.surplus <= 0 && !is_exception) return verdict;
  verdict.misreading = best_.misreading;
  verdict.repaired_language = best_.scored.language;
  verdict.effects = best_.scored.effects;
  const bool is_near = is_exception || (verdict.surplus > -warning_reach && verdict.gain > warning_reach);
  verdict.outcome = std::max(verdict.outcome, is_near ? Outcome::doubtful : Outcome::weak);

  int runner_up_total = INT32_MAX;
  for (const Rival& rival : rivals_) {
    if (rival.hash == best_.scored.hash || rival.total >= runner_up_total) continue;
    runner_up_total = rival.total;
    verdict.runner_up = rival.misreading;
  }
  // Unless another misreading reads better than the text as it stands, that is the runner-up.
  if (runner_up_total > scorer_.cost() + warning_reach) verdict.runner_up.reset();
  if (verdict.surplus <= 0) return verdict;
  verdict.outcome = Outcome::doubtful;
  verdict.objection = object(verdict);
  if (verdict.objection != Objection::none && best_.misreading.written == catalog_.utf8() && is_garbled_beneath())
    verdict.objection = Objection::none;
  if (verdict.objection == Objection::none && best_.known == nullptr &&
      runner_up_total < best_.total + nats(weights_.lead)) {
    verdict.objection = Objection::runner_up;
  }
  if (verdict.objection != Objection::none) return verdict;
  verdict.outcome = Outcome::garbled;
  verdict.language = best_.scored.language;
  return verdict;
}

/// Weighs the winner against damage that the search does not know.
Objection Judge::object(Verdict& verdict) {
  if (best_.known != nullptr && best_.known->is_named) return Objection::none;
  for (const Rival& rival : rivals_) {
    const KnownMisreading* known = trial_->evidence.find(rival.misreading);
    if (known != nullptr && known->is_refuted && rival.hash == best_.scored.hash && !is_everyday(best_.misreading))
      return Objection::substitution;
  }
  const bool is_utf8 = best_.misreading.written == catalog_.utf8();
  const auto is_unassigned = [](const Piece& piece) { return in_range(piece.character, 0x40000, 0xDFFFF); };
  if (std::ranges::any_of(pieces_, is_unassigned)) return Objection::misfit;
  // Controls that give punctuation in its usual places, or a letter that is common in some language, need no more
  // proof, whatever the words around them are.
  const auto is_in_place = [this](const Piece& piece) {
    if (!is_letter(piece.character)) return is_usual_punctuation(result_, piece.begin);
    const bool starts_word = !is_letter(character_before(result_, piece.begin));
    return lowest_cost(piece.character) < nats(12) &&
           (starts_word ? is_letter(character_at(result_, piece.end)) : kind(piece.character) == Kind::small);
  };
  if (!is_utf8 && is_everyday(best_.misreading) && std::ranges::all_of(pieces_, is_in_place) &&
      std::ranges::none_of(result_, is_c1_control)) {
    return Objection::none;
  }
  // With these, much that is not UTF-8 can be made to fit.
  constexpr Effects loose_effects = effect::changed_case | effect::dropped_byte | effect::compatibility;
  const bool is_exact = (best_.scored.effects & loose_effects) == 0;
  const bool is_commonest = best_.misreading == catalog_.commonest() && is_exact;
  // What the file has shown needs less proof from each line.
  const double leniency = best_.known == nullptr ? 1 : trial_->evidence.is_dominant(*best_.known) ? 4 : 2;
  const Fit fit = scorer_.measure_fit(best_.scored);
  const bool has_ideographs =
      best_.scored.language < model::language_count && model::letters_of(best_.scored.language).empty();
  const double ratio =
      has_ideographs && !is_utf8 && best_.known == nullptr ? weights_.ideograph_fit_ratio : weights_.fit_ratio;
  const bool is_usual = is_spelled_as_usual(result_, best_.scored.language);
  double allowed = ratio * fit.usual_cost + leniency * nats(weights_.fit_slack);
  if (is_utf8) {
    // Each trail byte in its place is unlikely by chance, though less so where a character holds two bytes.
    const double proof = catalog_[best_.misreading.read].family == Family::single_byte && is_exact ? 1 : 0.25;
    allowed += proof * static_cast<double>(fit.trail_bytes) * nats(weights_.fit_slack_per_trail);
    // Garbled words that are left over show that the encoding that was read is only similar to this one.
    const bool is_beyond_question = is_commonest || leniency > 2;
    if (fit.broken_words > (is_beyond_question ? fit.trail_bytes : fit.trail_bytes / 32)) return Objection::misfit;
    if (best_.misreading != catalog_.commonest() && has_sequence_left()) return Objection::misfit;
    if (is_commonest) return Objection::none;
  } else {
    // Any bytes fit some legacy encoding, so to explain only a part of a line, the rest must be plainly correct.
    if (fit.odd_kept_words + fit.spoiled_words > 0 && leniency <= 2) return Objection::misfit;
    allowed += weights_.fit_ratio * fit.kept_usual_cost - fit.kept_cost;
    // It is unlikely by chance that all bytes land on the few accented letters of one language.
    if (is_usual && model::is_in_latin_script(best_.scored.language)) {
      allowed += static_cast<double>(fit.trail_bytes) * nats(weights_.fit_slack_per_letter);
    }
  }
  if (fit.cost > allowed) return Objection::misfit;

  // More text gives a substitution more room to gain by chance.
  const int most = nats(leniency * (is_utf8 ? weights_.utf8_substitution : weights_.substitution)) +
                   std::min(fit.usual_cost / 32, nats(8)) + (is_usual ? nats(weights_.usual_substitution) : 0);
  if (trial_->is_hurried) return Objection::none;
  std::u32string given;
  for (const Piece& piece : pieces_) given += piece.character;
  verdict.substitution_gain =
      substitution_gain(result_, is_utf8 ? given : result_, best_.scored.language, most, weights_, scorer_.work);
  return verdict.substitution_gain > most ? Objection::substitution : Objection::none;
}

/// Whether the winner leaves a word with a lead and a character that is neither its trail nor a usual neighbour. That
/// is where the encoding that was read differs from this one.
bool Judge::has_sequence_left() const noexcept {
  const CodecId read = best_.misreading.read;
  if (read >= catalog_.single_byte_count() || best_.scored.effects != 0) return false;
  const std::u32string_view text = garbled_.text;
  auto piece = pieces_.begin();
  for (std::size_t at = 0; at + 1 + (garbled_.is_cut ? 4 : 0) < text.size(); ++at) {
    if (piece != pieces_.end() && piece->begin == at) {
      at = std::max<std::size_t>(piece++->end, at + 1) - 1;
    } else if (!is_ascii(text[at]) && !is_ascii(text[at + 1]) &&
               !is_spelled_as_usual(text.substr(at, 2), best_.scored.language) &&
               std::ranges::any_of(pieces_, [&](const Piece& other) { return text[other.begin] == text[at]; })) {
      return true;
    }
  }
  return false;
}

/// Whether the winner's text is poor only because an earlier misreading has garbled it, which can be undone too.
bool Judge::is_garbled_beneath() {
  if (depth_ == deepest_look || trial_->is_hurried || scorer_.measure_fit(best_.scored).kept_words > 0) return false;
  const Evidence none;
  return inner()
             .judge({.text = result_,
                     .evidence = none,
                     .languages = trial_->languages,
                     .is_cut = trial_->is_cut,
                     .outer = best_.misreading})
             .outcome == Outcome::garbled;
}

}  // namespace charsift::repair
