#include "text/detect/contest.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "text/detect/hints.hpp"
#include "text/detect/letter_count.hpp"
#include "text/detect/pieces.hpp"
#include "text/detect/reading.hpp"
#include "text/detect/tables.hpp"

namespace charsift::detection {
namespace {

using model::Costs;
using model::nats;

constexpr std::size_t most_readings = std::size(model::encodings), most_candidates = 5, most_pieces = 250;
constexpr int hopeless_gap = nats(18);  // A reading this far behind is no longer scored.
constexpr int full_loss = nats(16);     // What one piece costs a reading beyond this counts only in part.
constexpr int fair_cost_per_byte = nats(3.5), nonsense_cost_per_byte = nats(7);
constexpr std::uint8_t words_for_each_byte = 12;  // How often a byte is tried where single-byte readings differ.
constexpr std::size_t bytes_to_settle_language = 32, most_bytes_for_language = 256;
constexpr int clear_language_lead = nats(8);
constexpr double temperature = 1.5;  // The model takes words as independent, which makes it too sure.

/// A small set that may forget.
class SeenPieces {
 public:
  bool insert(std::uint64_t fingerprint) noexcept {
    const auto check = static_cast<std::uint16_t>(fingerprint >> 32 | 1);
    return std::exchange(checks_[fingerprint >> 55], check) != check;
  }

 private:
  std::array<std::uint16_t, 512> checks_{};
};

/// Scores the readings side by side, piece by piece, until one is left or nothing more could tell them apart.
class Contest {
 public:
  Contest(Window window, const DetectOptions& options, Claims claims)
      : window_(window), options_(options), claims_(claims), hints_(hint_costs(options)), surroundings_(window.bytes) {}

  void enter_legacy_encodings();
  void enter_utf8(const Fit& fit) { enter(model::legacy_count).take_fit(fit); }
  [[nodiscard]] bool empty() const noexcept { return readings_.empty(); }

  void run();
  /// Returns whether the winner has turned out to be malformed, so that those it drove out deserve another run.
  bool check_structure();

  [[nodiscard]] const Reading& leader() const noexcept;
  [[nodiscard]] Candidate describe(const Reading& reading) const noexcept;
  [[nodiscard]] Ranking ranking() const;

 private:
  [[nodiscard]] const Claim* claim_for(Encoding encoding) const noexcept;
  Reading& enter(std::size_t index);
  void restart() noexcept;
  [[nodiscard]] bool language_is_clear() const noexcept;
  [[nodiscard]] std::size_t next_wanted(std::size_t from) const noexcept;
  void look_around(const Piece& piece) noexcept;
  void score(const Piece& piece) noexcept;
  void drop_losers() noexcept;
  void find_disputed_bytes() noexcept;

  Window window_;
  const DetectOptions& options_;
  Claims claims_;
  Costs hints_;
  Surroundings surroundings_;
  Costs outside_ = hints_;  // With the surroundings.
  std::optional<HighBytes> present_;
  std::vector<Reading> readings_;
  std::size_t running_ = 0;
  bool only_disputed_ = false;                  // Whether only pieces with a byte from `tries_left_` are wanted.
  std::array<std::uint8_t, 256> tries_left_{};  // By byte.
  std::size_t scored_bytes_ = 0;
  LetterCount letters_;
};

const Claim* Contest::claim_for(Encoding encoding) const noexcept {
  const auto found =
      std::ranges::find_if(claims_, [=](const Claim& claim) { return decoder_of(claim.encoding) == encoding; });
  return found == claims_.end() ? nullptr : &*found;
}

void Contest::enter_legacy_encodings() {
  const auto [rough, has_runs] = screen(window_.bytes);
  // Other scripts than Latin come in runs. Without one, a lone E8 is far likelier è than the Russian word и.
  for (model::Language i = model::latin_language_count; !has_runs && i < model::common_language_count; ++i) {
    if (hints_.by_language[i] == 0) hints_.by_language[i] = nats(5.5);
  }
  std::array<bool, model::legacy_count> allowed{};
  int best = INT16_MAX;
  for (std::size_t i = 0; i < rough.size(); ++i) {
    allowed[i] = options_.candidates.empty() ? i < model::first_dos || options_.dos
                                             : allowed_name(model::encodings[i], options_).has_value();
    if (allowed[i]) best = std::min<int>(best, rough[i]);
  }
  // The screen knows nothing of hints, so it leaves room for them.
  const int limit = best + nats(9) + best / 5 - std::min(hints_.best(), 0);
  readings_.reserve(16);
  for (std::size_t i = 0; i < rough.size(); ++i) {
    const bool passes = allowed[i] && rough[i] <= limit + (i == model::commonest ? nats(12) : 0);
    if (passes || claim_for(model::encodings[i]) != nullptr) enter(i);
  }
}

Reading& Contest::enter(std::size_t index) {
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
  running_ = readings_.size();
  return reading;
}

void Contest::run() {
  outside_ = hints_;
  SeenPieces seen;
  for (std::size_t from = 0, scored = 0; scored < most_pieces;) {
    const std::size_t wanted = next_wanted(from);
    if (wanted == window_.bytes.size()) break;
    const Piece piece = piece_at(window_.bytes, wanted, from);
    from = piece.end;
    // A word says little more for being repeated. A multi-byte reading cannot skip part of a run, and keep in step.
    if ((only_disputed_ || piece.is_whole()) && !seen.insert(fingerprint(window_.bytes, piece))) continue;
    ++scored;
    const std::size_t was_running = running_;
    look_around(piece);
    score(piece);
    drop_losers();
    const std::size_t seen_so_far = scored_bytes_ + std::min(surroundings_.letters(), bytes_to_settle_language / 2);
    if (seen_so_far < bytes_to_settle_language) continue;
    if (running_ == 1) {
      if (only_disputed_ || scored_bytes_ >= most_bytes_for_language || language_is_clear()) break;
    } else if (!only_disputed_ || running_ != was_running) {
      find_disputed_bytes();
    }
  }
}

bool Contest::language_is_clear() const noexcept {
  const Costs costs = leader().by_language(outside_);
  const int limit = costs.best() + clear_language_lead;
  return std::ranges::count_if(costs.by_language, [limit](int cost) { return cost < limit; }) == 1;
}

std::size_t Contest::next_wanted(std::size_t from) const noexcept {
  const std::string_view bytes = window_.bytes;
  if (!only_disputed_) return next_high_byte(bytes, from);
  if (std::ranges::none_of(*present_, [this](std::uint8_t byte) { return tries_left_[byte] > 0; })) return bytes.size();
  std::size_t at = from;
  const auto tries = [&](std::size_t offset) { return tries_left_[byte_at(bytes, at + offset)]; };
  while (at + 4 <= bytes.size() && (tries(0) | tries(1) | tries(2) | tries(3)) == 0) at += 4;
  while (at < bytes.size() && tries(0) == 0) ++at;
  return at;
}

void Contest::look_around(const Piece& piece) noexcept {
  const std::size_t letters = surroundings_.letters();
  surroundings_.add_around(piece);
  if (surroundings_.letters() == letters) return;
  outside_ = surroundings_.costs();
  outside_.add(hints_);
}

void Contest::score(const Piece& piece) noexcept {
  // Readings that differ elsewhere often agree on one piece, which is then scored once.
  std::array<std::uint64_t, most_readings> hashes;
  std::array<Costs, most_readings> known;
  std::array<int, most_readings> losses;
  std::size_t distinct = 0;
  int least_loss = INT32_MAX;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.running) continue;
    const PieceText text = reading.read(window_, piece);
    if (scored_bytes_ == 0) reading.first_text = text.hash;
    if (distinct == 0) letters_.add(text.view());
    hashes[distinct] = text.hash;
    std::size_t same = 0;
    while (hashes[same] != text.hash) ++same;
    if (same == distinct) known[distinct++] = model::piece_costs(text.view(), piece.before, piece.after);
    losses[i] = reading.add_piece(known[same]) + text.damage;
    least_loss = std::min(least_loss, losses[i]);
  }
  // One stray byte or odd word must not decide a document.
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.running) continue;
    reading.base += losses[i] - std::max(losses[i] - least_loss - full_loss, 0) * 3 / 4;
    reading.cost = reading.base + reading.by_language(outside_).best();
  }
  scored_bytes_ += piece.end - piece.start;
  for (std::size_t at = piece.start; only_disputed_ && at < piece.end; ++at) {
    if (std::uint8_t& tries = tries_left_[byte_at(window_.bytes, at)]; tries > 0) --tries;
  }
}

const Reading& Contest::leader() const noexcept {
  const auto standing = [](const Reading& reading) { return reading.running ? reading.total() : INT32_MAX; };
  return *std::ranges::min_element(readings_, {}, standing);
}

void Contest::drop_losers() noexcept {
  const Reading& ahead = leader();
  // While even the leader reads badly, as in a title full of ornaments, its lead says little.
  const int excess = ahead.base - fair_cost_per_byte * static_cast<int>(scored_bytes_);
  const int limit = ahead.total() + hopeless_gap + std::clamp(2 * excess, 0, 3 * hopeless_gap);
  for (Reading& reading : readings_) {
    // Its own handicap does not drive a reading out, because the rivals may yet do worse than a stray byte.
    if (!reading.running || reading.total() - reading.handicap <= limit) continue;
    reading.running = false;
    reading.gap_when_dropped = reading.total() - ahead.total();
    --running_;
  }
}

/// Once only single-byte readings are left, most words read the same in all of them, and are passed over.
void Contest::find_disputed_bytes() noexcept {
  if (std::ranges::any_of(readings_, [](const Reading& reading) { return reading.running && !reading.table; })) return;
  const index::SingleByte& one = *leader().table;
  for (const std::uint8_t byte : *present_) {
    const bool disputed = std::ranges::any_of(readings_, [&](const Reading& reading) {
      return reading.running && (*reading.table)[byte - 0x80] != one[byte - 0x80];
    });
    if (!disputed || !only_disputed_) tries_left_[byte] = disputed ? words_for_each_byte : 0;
  }
  only_disputed_ = true;
}

bool Contest::check_structure() {
  const Reading& winner = leader();
  const bool was_measured = winner.measured;
  for (Reading& reading : readings_) {
    if (reading.running && !reading.measured) reading.take_fit(measure_fit(window_.bytes, reading.encoding));
  }
  if (was_measured || !winner.malformed) return false;
  restart();
  return true;
}

void Contest::restart() noexcept {
  for (Reading& reading : readings_) reading.restart();
  running_ = readings_.size();
  surroundings_ = Surroundings(window_.bytes);
  only_disputed_ = false;
  scored_bytes_ = 0;
  letters_ = {};
}

Candidate Contest::describe(const Reading& reading) const noexcept {
  const model::Language language = reading.by_language(outside_).best_language();
  const bool shows_language = letters_.shows_language(surroundings_.letters());
  return {.encoding = reading.name(language, options_),
          .language = shows_language ? model::language_tags[language] : "",
          .malformed = reading.malformed};
}

Ranking Contest::ranking() const {
  const Reading& winner = leader();
  const auto scored_bytes = static_cast<int>(scored_bytes_);
  Ranking result{.cost_per_byte = winner.cost / static_cast<double>(nats(1) * std::max(scored_bytes, 1)),
                 .is_nonsense = winner.cost > nats(24) + nonsense_cost_per_byte * scored_bytes};

  // As one number, which sorts quickly: how far a reading is behind, then its place.
  std::array<std::uint32_t, most_readings> places;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    const int gap = readings_[i].running ? readings_[i].total() - winner.total() : readings_[i].gap_when_dropped;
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
  // If the best reading is nonsense, some other encoding, or none, is as likely the truth.
  for (Candidate& candidate : candidates) candidate.confidence /= result.is_nonsense ? 2 * all_odds : all_odds;
  if (!std::ranges::is_sorted(candidates, std::greater{}, &Candidate::confidence)) {
    std::ranges::sort(candidates, std::greater{}, &Candidate::confidence);
  }
  return result;
}

}  // namespace

Ranking rank_encodings(Window window, const DetectOptions& options, Claims claims, std::optional<Fit> utf8) {
  Contest contest(window, options, claims);
  contest.enter_legacy_encodings();
  if (utf8) contest.enter_utf8(*utf8);
  if (contest.empty()) return {};
  do {
    contest.run();
  } while (contest.check_structure());
  return contest.ranking();
}

std::string_view language_of(std::string_view text, const DetectOptions& options) {
  Contest contest({text}, options, {});
  contest.enter_utf8({});
  contest.run();
  return contest.describe(contest.leader()).language;
}

}  // namespace charsift::detection
