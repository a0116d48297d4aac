#include "text/detect/ranking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "base/simd/scan.hpp"
#include "text/detect/foreign_bytes.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/language_of.hpp"
#include "text/detect/letter_count.hpp"
#include "text/detect/pieces.hpp"
#include "text/detect/reading.hpp"
#include "text/detect/tables.hpp"
#include "text/detect/word_sample.hpp"

namespace charsift::detection {
namespace {

using model::Costs;
using model::nats;

constexpr std::size_t most_readings = std::size(model::encodings), most_candidates = 5, most_pieces = 250;
constexpr int drop_gap = nats(14);  // A reading this far behind has one chance in 10,000, and is no longer scored.
constexpr int most_for_piece = nats(16);  // What one piece costs a reading beyond this counts only in part.
constexpr int fair_cost_per_byte = nats(3.5), nonsense_cost_per_byte = nats(7);
constexpr std::uint8_t words_for_each_byte = 8;  // How often a byte is tried where single-byte readings differ.
constexpr std::size_t bytes_to_settle_language = 32;
static_assert(most_readings <= 64, "Reading::members has a bit for each");

// Of a claim's head start, this much is not counted in the screen, which cannot see what the words would show.
constexpr int kept_for_words = nats(10);

/// Beyond the last place if the model lacks it.
std::size_t index_in_model(Encoding encoding) noexcept {
  return static_cast<std::size_t>(std::ranges::find(model::encodings, decoder_of(encoding)) - model::encodings);
}

/// As bits: those of `allowed` whose rough cost is near enough to the lowest that they might still win.
std::uint64_t passing_encodings(const Screening::Costs& costs, std::uint64_t allowed, int room) noexcept {
  int best = INT16_MAX;
  for (std::size_t i = 0; i < model::legacy_count; ++i)
    best = std::min<int>(best, (allowed >> i & 1) != 0 ? costs[i] : best);
  const int limit = best + nats(9) + best / 5 + room;
  std::uint64_t passed = costs[model::commonest] <= limit + nats(12) ? 1U << model::commonest : 0;
  for (std::size_t i = 0; i < model::legacy_count; ++i) passed |= std::uint64_t{costs[i] <= limit} << i;
  return passed & allowed;
}

/// Scores the readings side by side, piece by piece, until one is left or nothing more could tell them apart.
class CandidateScorer {
 public:
  CandidateScorer(Window window, const DetectOptions& options, Claims claims)
      : window_(window), options_(options), claims_(claims), hints_(hint_costs(options)), surroundings_(window.bytes) {}

  void add_legacy_encodings(const Screening& screening);
  /// Instead: adds only the first claim's encoding, unless the screen finds another likelier.
  bool add_unchallenged_claim(const Screening& screening);
  void add_utf8(const Fit& fit) { add_encoding(model::legacy_count).take_fit(fit); }
  [[nodiscard]] bool empty() const noexcept { return readings_.empty(); }

  void run();
  /// If the best reading has turned out to be malformed, those that it drove out deserve another run.
  bool best_is_newly_malformed();

  /// For `add_unchallenged_claim`: empty unless the words read well.
  [[nodiscard]] std::optional<Ranking> confirmation();

  [[nodiscard]] const Reading& best_reading() const noexcept;
  [[nodiscard]] Candidate describe(const Reading& reading) const noexcept;
  [[nodiscard]] Ranking ranking() const;

 private:
  [[nodiscard]] const Claim* claim_for(Encoding encoding) const noexcept;
  void take_screening(const Screening& screening) noexcept;
  [[nodiscard]] std::uint64_t allowed_encodings() const noexcept;
  Reading& add_encoding(std::size_t index);
  void measure(Reading& reading) const noexcept;
  void restart() noexcept;
  [[nodiscard]] std::size_t next_wanted(std::size_t from) const noexcept;
  void add_context(const Piece& piece) noexcept;
  void score(const Piece& piece) noexcept;
  void drop_unlikely() noexcept;
  void find_disputed_bytes() noexcept;
  [[nodiscard]] std::optional<Misfit> misfit_of(const Reading& reading) const;

  Window window_;
  const DetectOptions& options_;
  Claims claims_;
  Costs hints_;
  Surroundings surroundings_;
  Costs context_costs_ = hints_;  // With the surroundings.
  std::optional<HighBytes> present_;
  std::vector<Reading> readings_;
  std::size_t active_count_ = 0;
  bool only_disputed_ = false;                  // Whether only pieces with a byte from `tries_left_` are wanted.
  std::array<std::uint8_t, 256> tries_left_{};  // By byte.
  std::size_t scored_bytes_ = 0;
  LetterCount letters_;
  std::size_t evidence_ = 0;
  bool has_words_ = false;  // Whether there is more to judge by than bytes that stand alone.
};

const Claim* CandidateScorer::claim_for(Encoding encoding) const noexcept {
  const auto found =
      std::ranges::find_if(claims_, [=](const Claim& claim) { return decoder_of(claim.encoding) == encoding; });
  return found == claims_.end() ? nullptr : &*found;
}

void CandidateScorer::take_screening(const Screening& screening) noexcept {
  evidence_ = screening.evidence;
  has_words_ = screening.has_words;
  if (screening.has_runs) return;
  // Other scripts than Latin come in runs. Without one, a lone E8 is far likelier è than the Russian word и.
  for (model::Language i = model::latin_language_count; i < model::common_language_count; ++i) {
    if (hints_.by_language[i] == 0) hints_.by_language[i] = nats(5.5);
  }
}

std::uint64_t CandidateScorer::allowed_encodings() const noexcept {
  if (std::ranges::none_of(options_.candidates, is_detectable))
    return (std::uint64_t{1} << (options_.dos ? model::legacy_count : model::first_beyond_web)) - 1;
  std::uint64_t allowed = 0;
  for (std::size_t i = 0; i < model::legacy_count; ++i) {
    if (allowed_name(model::encodings[i], options_)) allowed |= std::uint64_t{1} << i;
  }
  return allowed;
}

bool CandidateScorer::add_unchallenged_claim(const Screening& screening) {
  const Claim& claim = claims_[0];
  const std::size_t index = index_in_model(claim.encoding);
  if (index >= model::legacy_count) return false;
  take_screening(screening);
  const int lead = std::max(nats(claim.weight) - kept_for_words, 0) + std::min(hints_.best(), 0);
  std::uint64_t challengers = 0;
  for (std::size_t i = 0; i < model::legacy_count; ++i) {
    challengers |= std::uint64_t{screening.costs[i] < screening.costs[index] - lead} << i;
  }
  if ((challengers & allowed_encodings() & ~(std::uint64_t{1} << index)) != 0) return false;
  readings_.emplace_back(index, table_of(model::encodings[index]), nullptr).support(claim);
  active_count_ = 1;
  return true;
}

std::optional<Ranking> CandidateScorer::confirmation() {
  Reading& reading = readings_[0];
  Candidate candidate = describe(reading);
  // Names and titles cost a nat more than prose. That is allowed for only where there are letters enough to go by.
  const int most_for_byte = fair_cost_per_byte + (candidate.language.empty() ? 0 : nats(1));
  if (reading.cost > most_for_byte * static_cast<int>(scored_bytes_)) return std::nullopt;
  // GBK has the kana of EUC-JP, so the language must also be one that the encoding is used for.
  const model::Language language = reading.by_language(context_costs_).best_language();
  if (reading.priors.by_language[language] > reading.priors.best() + nats(6)) return std::nullopt;
  if (reading.table == nullptr) {
    measure(reading);
    if (reading.malformed) return std::nullopt;
  } else if (has_foreign_byte(window_.bytes, index_in_model(reading.encoding), language)) {
    return std::nullopt;  // Twin tables differ in a letter or two, which may come late.
  }
  candidate.confidence = 1;
  return Ranking{.candidates = {std::move(candidate)}};
}

void CandidateScorer::add_legacy_encodings(const Screening& screening) {
  take_screening(screening);
  const std::uint64_t allowed = allowed_encodings();
  // The screen knows nothing of hints, so it leaves room for them.
  const int room = -std::min(hints_.best(), 0);
  std::uint64_t passed = passing_encodings(screening.costs, allowed, room);
  // The screen takes frames for letters, and would rule out the DOS pages for them.
  if (screening.has_frames)
    passed |= passing_encodings(screen(window_.bytes, true).costs, allowed & model::frame_encodings, room);
  for (const Claim& claim : claims_) {
    if (const std::size_t index = index_in_model(claim.encoding); index < model::legacy_count)
      passed |= std::uint64_t{1} << index;
  }
  readings_.reserve(static_cast<std::size_t>(std::popcount(passed)) + 1);
  for (; passed != 0; passed &= passed - 1) add_encoding(static_cast<std::size_t>(std::countr_zero(passed)));
}

Reading& CandidateScorer::add_encoding(std::size_t index) {
  const index::SingleByte* table = table_of(model::encodings[index]);
  auto twin = readings_.end();
  if (table != nullptr) {
    if (!present_) present_.emplace(window_.bytes);
    twin =
        std::ranges::find_if(readings_, [&](const Reading& other) { return other.has_same_bytes(*table, *present_); });
  }
  if (twin != readings_.end()) twin->join(index);
  Reading& reading =
      twin != readings_.end() ? *twin : readings_.emplace_back(index, table, present_ ? &*present_ : nullptr);
  if (const Claim* claim = claim_for(model::encodings[index])) reading.support(*claim);
  active_count_ = readings_.size();
  return reading;
}

void CandidateScorer::run() {
  context_costs_ = hints_;
  SeenPieces seen;
  for (std::size_t from = 0, scored = 0, lone = 0; scored < most_pieces;) {
    const std::size_t wanted = next_wanted(from);
    if (wanted == window_.bytes.size()) break;
    const Piece piece = piece_at(window_.bytes, wanted, from);
    from = piece.end;
    if (has_words_ && !only_disputed_ && piece.is_lone_byte() && ++lone > most_lone_bytes) continue;
    // A word says little more for being repeated. A multi-byte reading cannot skip part of a run, and keep in step.
    if ((only_disputed_ || piece.is_whole()) && !seen.insert(fingerprint(window_.bytes, piece))) continue;
    ++scored;
    const std::size_t was_active = active_count_;
    add_context(piece);
    score(piece);
    drop_unlikely();
    const std::size_t seen_so_far = scored_bytes_ + std::min(surroundings_.letters(), bytes_to_settle_language / 2);
    if (seen_so_far < bytes_to_settle_language) continue;
    if (active_count_ == 1) {
      if (only_disputed_ || scored_bytes_ >= most_bytes_for_language ||
          has_clear_language(best_reading().by_language(context_costs_)))
        break;
    } else if (!only_disputed_ || active_count_ != was_active) {
      find_disputed_bytes();
    }
  }
}

std::size_t CandidateScorer::next_wanted(std::size_t from) const noexcept {
  const std::string_view bytes = window_.bytes;
  if (!only_disputed_) return next_high_byte(bytes, from);
  simd::AsciiSet wanted;
  for (const std::uint8_t byte : *present_) {
    if (tries_left_[byte] > 0) wanted.add(byte & 0x7F);
  }
  return from + simd::find_high_byte(bytes.substr(from), wanted);
}

void CandidateScorer::add_context(const Piece& piece) noexcept {
  const std::size_t letters = surroundings_.letters();
  surroundings_.add_around(piece);
  if (surroundings_.letters() == letters) return;
  context_costs_ = surroundings_.costs();
  context_costs_.add(hints_);
}

void CandidateScorer::score(const Piece& piece) noexcept {
  // Readings that differ elsewhere often agree on one piece, which is then scored once.
  std::array<std::uint64_t, most_readings> hashes;
  std::array<Costs, most_readings> known;
  std::array<int, most_readings> losses;
  std::size_t distinct = 0;
  int least_loss = INT32_MAX;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.active) continue;
    const PieceText text = reading.read(window_, piece);
    if (scored_bytes_ == 0) reading.first_text = text.hash;
    if (distinct == 0) letters_.add(text.view());
    hashes[distinct] = text.hash;
    std::size_t same = 0;
    while (hashes[same] != text.hash) ++same;
    if (same == distinct) known[distinct++] = model::piece_costs(text.view(), piece.before, piece.after);
    losses[i] = reading.add_piece(known[same]) + text.damage;
    reading.characters += text.size + 1;
    least_loss = std::min(least_loss, losses[i]);
  }
  // One stray byte or odd word must not decide a document.
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.active) continue;
    reading.base += losses[i] - std::max(losses[i] - least_loss - most_for_piece, 0) * 3 / 4;
    reading.cost = reading.base + reading.by_language(context_costs_).best();
  }
  scored_bytes_ += piece.end - piece.start;
  for (std::size_t at = piece.start; only_disputed_ && at < piece.end; ++at) {
    if (std::uint8_t& tries = tries_left_[byte_at(window_.bytes, at)]; tries > 0) --tries;
  }
}

const Reading& CandidateScorer::best_reading() const noexcept {
  const auto total_if_active = [](const Reading& reading) { return reading.active ? reading.total() : INT32_MAX; };
  return *std::ranges::min_element(readings_, {}, total_if_active);
}

void CandidateScorer::drop_unlikely() noexcept {
  const Reading& best = best_reading();
  // While even the best reading reads badly, as in a title full of ornaments, its lead says little.
  const int excess = best.base - fair_cost_per_byte * static_cast<int>(scored_bytes_);
  const int limit = best.total() + drop_gap + std::clamp(2 * excess, 0, 3 * drop_gap);
  for (Reading& reading : readings_) {
    // Its own errors do not drive a reading out, because the rivals may yet do worse than a stray byte.
    if (!reading.active || reading.total() - reading.error_cost <= limit) continue;
    reading.active = false;
    reading.gap_when_dropped = reading.total() - best.total();
    --active_count_;
  }
}

/// Once only single-byte readings are left, most words read the same in all of them, and are passed over.
void CandidateScorer::find_disputed_bytes() noexcept {
  if (std::ranges::any_of(readings_, [](const Reading& reading) { return reading.active && !reading.table; })) return;
  const index::SingleByte& one = *best_reading().table;
  for (const std::uint8_t byte : *present_) {
    const bool disputed = std::ranges::any_of(readings_, [&](const Reading& reading) {
      return reading.active && (*reading.table)[byte - 0x80] != one[byte - 0x80];
    });
    if (!disputed || !only_disputed_) tries_left_[byte] = disputed ? words_for_each_byte : 0;
  }
  only_disputed_ = true;
}

void CandidateScorer::measure(Reading& reading) const noexcept {
  const bool is_known_to_fit = window_.fits_claim && reading.claim == claims_.data();
  reading.take_fit(is_known_to_fit ? Fit{.characters = 1} : measure_fit(window_.bytes, reading.encoding));
}

bool CandidateScorer::best_is_newly_malformed() {
  const Reading& best = best_reading();
  const bool was_measured = best.measured;
  for (Reading& reading : readings_) {
    if (reading.active && !reading.measured) measure(reading);
  }
  if (was_measured || !best.malformed) return false;
  restart();
  return true;
}

void CandidateScorer::restart() noexcept {
  for (Reading& reading : readings_) reading.restart();
  active_count_ = readings_.size();
  surroundings_ = Surroundings(window_.bytes);
  only_disputed_ = false;
  scored_bytes_ = 0;
  letters_ = {};
}

Candidate CandidateScorer::describe(const Reading& reading) const noexcept {
  const model::Language language = reading.by_language(context_costs_).best_language();
  const bool shows_language = letters_.shows_language(surroundings_.letters());
  return {.encoding = reading.name(language, options_),
          .language = shows_language ? model::language_tags[language] : "",
          .malformed = reading.malformed};
}

/// It takes several times as long as the rest of detection, so it is measured only on a suspicion.
std::optional<Misfit> CandidateScorer::misfit_of(const Reading& reading) const {
  // Whoever declares an encoding other than the commonest knows it, and UTF-8 vouches for itself.
  constexpr double deliberate_claim = 12;
  if (reading.encoding == Encoding::utf_8 || (reading.claim != nullptr && reading.claim->weight >= deliberate_claim)) {
    return std::nullopt;
  }
  Costs costs = reading.by_language(context_costs_);
  costs.by_language[model::names] = INT16_MAX;
  const model::Language language = costs.best_language();
  const std::string suspects =
      reading.table != nullptr ? suspect_bytes(window_.bytes, *present_, *reading.table, language) : "";
  const bool is_costly =
      reading.base + reading.words.by_language[language] > allowed_cost(reading.characters, language) + nats(8);
  if (suspects.empty() && !is_costly) return std::nullopt;

  std::u32string characters;
  if (reading.table != nullptr) {
    for (const std::uint8_t byte : *present_) characters += character_of(*reading.table, byte);
  }
  Costs language_costs = reading.priors;
  language_costs.add(context_costs_);
  Misfit misfit =
      measure_misfit(sample_words(window_, reading, suspects), language_costs, reading.encoding, characters);
  if (reading.claim != nullptr) misfit.support = reading.claim->weight / temperature;
  return misfit;
}

Ranking CandidateScorer::ranking() const {
  const Reading& best = best_reading();
  const auto scored_bytes = static_cast<int>(scored_bytes_);
  Ranking result{.cost_per_byte = best.cost / static_cast<double>(nats(1) * std::max(scored_bytes, 1)),
                 .is_nonsense = best.cost > nats(24) + nonsense_cost_per_byte * scored_bytes,
                 .misfit = misfit_of(best)};
  // The model was made from edited prose, so a byte or two cannot make it as sure as it thinks. The doubt falls with
  // the square of the evidence, from just enough for a warning when a no-break space is all there is.
  if (best.claim == nullptr && options_.candidates.empty()) {
    result.most_confidence = 1 - 0.12 / static_cast<double>(std::max<std::size_t>(evidence_ * evidence_, 1));
  }

  // As one number, which sorts quickly: how far a reading is behind, then its place.
  std::array<std::uint32_t, most_readings> places;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    const int gap = readings_[i].active ? readings_[i].total() - best.total() : readings_[i].gap_when_dropped;
    places[i] = static_cast<std::uint32_t>(gap) << 8 | static_cast<std::uint32_t>(i);
  }
  std::sort(places.begin(), places.begin() + static_cast<std::ptrdiff_t>(readings_.size()));

  std::vector<Candidate>& candidates = result.candidates;
  candidates.reserve(most_candidates);
  std::array<const Reading*, most_readings> listed;
  double all_odds = 0;
  for (const std::uint32_t place : std::span(places.data(), readings_.size())) {
    const Reading& reading = readings_[place & 0xFF];
    const double odds = std::exp((place >> 8) / (-temperature * nats(1)));
    all_odds += odds;
    std::size_t twin = 0;
    while (twin < candidates.size() && !give_same_text(*listed[twin], reading, window_.bytes)) ++twin;
    if (twin == candidates.size()) {
      if (twin >= most_candidates && reading.claim == nullptr) continue;
      listed[twin] = &reading;
      candidates.push_back(describe(reading));
    } else if (reading.claim != nullptr && (listed[twin]->claim == nullptr || reading.claim < listed[twin]->claim)) {
      candidates[twin].encoding = describe(reading).encoding;
    }
    candidates[twin].confidence += odds;
  }
  for (Candidate& candidate : candidates) candidate.confidence /= all_odds;
  if (!std::ranges::is_sorted(candidates, std::greater{}, &Candidate::confidence)) {
    std::ranges::sort(candidates, std::greater{}, &Candidate::confidence);
  }
  return result;
}

}  // namespace

Ranking rank_encodings(Window window, const DetectOptions& options, Claims claims, std::optional<Fit> utf8) {
  const Screening screening = screen(window.bytes);
  // Most declarations are true, and in a text that is not short, their own reading shows that.
  constexpr std::size_t short_text = 1024;
  if (window.checks_claim && window.bytes.size() >= short_text && claims.size() == 1 && !utf8 && !options.samples) {
    if (CandidateScorer alone(window, options, claims); alone.add_unchallenged_claim(screening)) {
      alone.run();
      if (auto confirmed = alone.confirmation()) return std::move(*confirmed);
    }
  }
  CandidateScorer scorer(window, options, claims);
  scorer.add_legacy_encodings(screening);
  if (utf8) scorer.add_utf8(*utf8);
  if (scorer.empty()) return {};
  do {
    scorer.run();
  } while (scorer.best_is_newly_malformed());
  return scorer.ranking();
}

}  // namespace charsift::detection
