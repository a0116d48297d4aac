#include "detect/contest.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <span>

#include "codec/handlers.hpp"

#include "detect/hints.hpp"
#include "detect/pieces.hpp"
#include "detect/tables.hpp"

namespace charsift::detection {
namespace {

using model::Costs;
using model::nats;

constexpr int hopeless_gap = nats(18);  // A reading this far behind is no longer scored.
constexpr int foreign_word = nats(8);   // A word from another language that the encoding can hold.
constexpr int full_loss = nats(16);     // What one piece costs a reading beyond this counts only in part.
constexpr int fair_cost_per_byte = nats(3.5);
constexpr int damaged_utf8 = nats(9);        // For each error.
constexpr int words_for_each_byte = 12;      // How often a byte is tried where single-byte readings differ.
constexpr std::size_t most_pieces = 250;     // Scored.
constexpr std::size_t most_repeats = 20000;  // Passed over as seen before.
constexpr std::size_t letters_to_tell_language = 8, bytes_to_settle_language = 32;
constexpr double temperature = 1.5;  // The model takes words as independent, which makes it too sure.

/// The priors of the encoding at `index` in the model, and those of each language given that encoding.
Costs priors_of(std::size_t index) noexcept { return Costs::of(std::to_array(model::charsift_model.priors[index])); }

/// The text that one or more encodings make of the window, and its score so far.
struct Reading {
  Costs priors;  // Of the likeliest encoding for each language.
  Costs words;   // By language, less `base`.
  int base = 0;
  int handicap = 0;  // For errors anywhere in the window.
  int cost = 0;      // With the best language.
  std::bitset<std::size(model::encodings)> members;
  Encoding encoding = Encoding::utf_8;       // Any member.
  const index::SingleByte* table = nullptr;  // For a single-byte encoding.
  std::size_t resume = 0;                    // Where the last character that was read ends.
  const Claim* claim = nullptr;              // The first for any member.
  int bonus = 0;
  int gap_when_dropped = 0;
  std::uint64_t first_text = 0;  // A hash of its first piece.
  bool running = true;
  bool measured = false;
  bool malformed = false;
  bool has_four_bytes = false;

  [[nodiscard]] int total() const noexcept { return cost + handicap - bonus; }
};

struct Text {
  std::array<char32_t, Piece::longest> characters;
  std::size_t size;
  std::uint64_t hash;

  void add(char32_t character) noexcept {
    characters[size++] = character;
    hash = (hash + character) * 0x9E3779B97F4A7C15;
  }
  [[nodiscard]] std::u32string_view view() const noexcept { return {characters.data(), size}; }
};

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

class Contest {
 public:
  Contest(Window window, const DetectOptions& options, Claims claims)
      : window_(window), options_(options), claims_(claims), hints_(hint_costs(options)), surroundings_(window.bytes) {}

  void enter_legacy_encodings();
  void enter_utf8(const Fit& fit);
  void run();
  /// Returns whether the winner has turned out to be malformed, so that those it drove out deserve another run.
  bool check_structure();
  void restart();
  [[nodiscard]] Ranking ranking();
  [[nodiscard]] std::string_view language(const Reading& reading) const noexcept;
  [[nodiscard]] bool empty() const noexcept { return readings_.empty(); }
  [[nodiscard]] const Reading& leader() const noexcept;

 private:
  [[nodiscard]] const Claim* claim_for(Encoding encoding) const noexcept {
    const auto is_for = [=](const Claim& claim) { return decoder_of(claim.encoding) == decoder_of(encoding); };
    const auto found = std::ranges::find_if(claims_, is_for);
    return found == claims_.end() ? nullptr : &*found;
  }
  void enter(std::size_t index);
  [[nodiscard]] std::size_t next_wanted(std::size_t from) const noexcept;
  [[nodiscard]] Text read(Reading& reading, const Piece& piece, int& extra) const noexcept;
  void score(const Piece& piece);
  void drop_losers();
  void find_disputed_bytes();
  [[nodiscard]] Costs by_language(const Reading& reading) const noexcept;
  [[nodiscard]] bool reads_alike(const Reading& left, const Reading& right) const;
  [[nodiscard]] Encoding name_of(const Reading& reading) const noexcept;

  Window window_;
  const DetectOptions& options_;
  Claims claims_;
  Costs hints_;
  Surroundings surroundings_;
  Costs outside_{};  // From the hints and the surroundings.
  std::optional<HighBytes> present_;
  std::vector<Reading> readings_;
  std::size_t running_ = 0;
  bool only_disputed_ = false;                  // Whether only pieces with a byte from `tries_left_` are wanted.
  std::array<std::uint8_t, 256> tries_left_{};  // By byte.
  std::size_t scored_bytes_ = 0, letters_ = 0;
};

void Contest::enter_legacy_encodings() {
  const auto [rough, has_runs] = screen(window_.bytes);
  // Other scripts than Latin come in runs. Without one, a lone E8 is far likelier è than the Russian word и.
  for (model::Language i = model::latin_language_count; !has_runs && i < model::language_count; ++i) {
    if (hints_.by_language[i] == 0) hints_.by_language[i] = nats(5.5);
  }
  std::bitset<model::legacy_count> allowed;
  int best = INT16_MAX;
  for (std::size_t i = 0; i < rough.size(); ++i) {
    allowed[i] = options_.candidates.empty() ? i < model::first_dos || options_.dos
                                             : allowed_name(model::encodings[i], options_).has_value();
    if (allowed[i]) best = std::min<int>(best, rough[i]);
  }
  const int limit = best + nats(9) + best / 5;
  readings_.reserve(16);
  for (std::size_t i = 0; i < rough.size(); ++i) {
    // The first is windows-1252, which is so common that it gets more slack.
    if (claim_for(model::encodings[i]) || (allowed[i] && rough[i] <= limit + (i == 0 ? nats(12) : 0))) enter(i);
  }
}

void Contest::enter(std::size_t index) {
  const Encoding encoding = model::encodings[index];
  const index::SingleByte* table = table_of(encoding);
  if (table && !present_) present_.emplace(window_.bytes);
  const auto has_same_table = [&](const Reading& other) {
    return table && other.table && std::ranges::all_of(*present_, [&](int byte) {
             return (*table)[byte - 0x80] == (*other.table)[byte - 0x80];
           });
  };
  const Costs priors = priors_of(index);
  auto reading = std::ranges::find_if(readings_, has_same_table);
  if (reading == readings_.end()) {
    reading = readings_.insert(reading,
                               {.priors = priors, .encoding = encoding, .table = table, .measured = table != nullptr});
    ++running_;
    for (const std::uint8_t byte :
         table ? std::span(present_->begin(), present_->end()) : std::span<const std::uint8_t>()) {
      const char16_t character = (*table)[byte - 0x80];
      if (character >= 0xA0) continue;
      reading->handicap = std::min(reading->handicap + nats(8), nats(32));
      reading->malformed |= character == 0;
    }
  }
  reading->members.set(index);
  for (std::size_t i = 0; i < model::lanes; ++i) {
    reading->priors.by_language[i] = std::min(reading->priors.by_language[i], priors.by_language[i]);
  }
  if (const Claim* claim = claim_for(encoding); claim && (!reading->claim || claim < reading->claim)) {
    reading->claim = claim;
    reading->bonus = nats(claim->weight) + reading->priors.best() - priors_of(0).best();
  }
}

void Contest::enter_utf8(const Fit& fit) {
  enter(model::legacy_count);
  Reading& reading = readings_.back();
  reading.measured = true;
  reading.malformed = fit.errors > 0;
  if (reading.malformed) reading.handicap = nats(2);
  // The model knows few of the characters that UTF-8 can hold, and validity is evidence of its own.
  if (!reading.malformed && fit.characters > 0) reading.bonus += nats(9);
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

void Contest::run() {
  SeenPieces seen;
  outside_ = hints_;
  for (std::size_t from = 0, scored = 0, repeats = 0; scored < most_pieces && repeats < most_repeats;) {
    const std::size_t wanted = next_wanted(from);
    if (wanted == window_.bytes.size()) break;
    const Piece piece = piece_at(window_.bytes, wanted, from);
    from = piece.end;
    // A word says little more for being repeated. Parts of long runs are never skipped: that would lose their rhythm.
    if (piece.is_whole() && !seen.insert(fingerprint(window_.bytes, piece))) {
      ++repeats;
      continue;
    }
    ++scored;
    const std::size_t letters_around = surroundings_.letters(), was_running = running_;
    surroundings_.add_around(piece);
    if (surroundings_.letters() != letters_around) {
      outside_ = surroundings_.costs();
      outside_.add(hints_);
    }
    score(piece);
    drop_losers();
    if (scored_bytes_ + std::min(surroundings_.letters(), bytes_to_settle_language / 2) < bytes_to_settle_language)
      continue;
    if (running_ == 1) break;
    if (!only_disputed_ || running_ != was_running) find_disputed_bytes();
  }
}

/// Once only single-byte readings are left, most words read the same in all of them, and are passed over.
void Contest::find_disputed_bytes() {
  const auto leader = std::ranges::find(readings_, true, &Reading::running);
  if (std::ranges::any_of(readings_, [](const Reading& reading) { return reading.running && !reading.table; })) return;
  for (const std::uint8_t byte : *present_) {
    const bool disputed = std::ranges::any_of(readings_, [&](const Reading& reading) {
      return reading.running && (*reading.table)[byte - 0x80] != (*leader->table)[byte - 0x80];
    });
    tries_left_[byte] = !disputed ? 0 : only_disputed_ ? tries_left_[byte] : words_for_each_byte;
  }
  only_disputed_ = true;
}

Text Contest::read(Reading& reading, const Piece& piece, int& extra) const noexcept {
  Text text;
  text.size = text.hash = 0;
  const std::string_view bytes = window_.bytes;
  if (reading.table) {
    for (std::size_t at = piece.start; at < piece.end; ++at) text.add(character_of(*reading.table, byte_at(bytes, at)));
    return text;
  }
  codec::with_handler(reading.encoding, 0, [&](auto handler) {
    std::size_t at = std::max(piece.start, reading.resume);
    while (at < piece.end) {
      const codec::Step step = handler.decode(bytes.substr(at), false);
      if (step.kind == codec::Step::Kind::need_more) {
        extra += window_.ends_document ? nats(8) : nats(3);
        break;
      }
      if (step.kind == codec::Step::Kind::emit) {
        text.add(step.code_point);
      } else if (reading.encoding == Encoding::utf_8) {
        extra += damaged_utf8;
      } else {
        text.add(replacement_character);
        reading.malformed = true;
      }
      at += step.size;
    }
    reading.resume = at;
  });
  return text;
}

void Contest::score(const Piece& piece) {
  std::array<Text, std::size(model::encodings)> texts;
  std::array<Costs, std::size(model::encodings)> known;
  std::array<int, std::size(model::encodings)> losses;
  std::size_t distinct = 0;
  int least_loss = INT32_MAX;
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.running) continue;
    int extra = 0;
    texts[distinct] = read(reading, piece, extra);
    if (scored_bytes_ == 0) reading.first_text = texts[distinct].hash;
    std::size_t same = 0;
    while (texts[same].hash != texts[distinct].hash) ++same;
    if (same == distinct) known[distinct++] = model::piece_costs(texts[same].view(), piece.before, piece.after);

    Costs costs = known[same], borrowed = reading.priors;
    borrowed.add(costs);
    costs.limit_to(borrowed.best() - reading.priors.best() + foreign_word);
    const int lowest = costs.best();
    costs.add_to_all(-lowest);
    reading.words.add(costs);
    reading.words.limit_to(INT16_MAX / 2);
    losses[i] = lowest + extra;
    if (losses[i] < least_loss) least_loss = losses[i];
  }
  // One stray byte or odd word must not decide a document.
  for (std::size_t i = 0; i < readings_.size(); ++i) {
    Reading& reading = readings_[i];
    if (!reading.running) continue;
    reading.base += losses[i] - std::max(losses[i] - least_loss - full_loss, 0) * 3 / 4;
    reading.cost = reading.base + by_language(reading).best();
  }
  scored_bytes_ += piece.end - piece.start;
  letters_ += static_cast<std::size_t>(std::ranges::count_if(texts[0].view(), model::is_letter, model::kind_of));
  for (std::size_t at = piece.start; only_disputed_ && at < piece.end; ++at) {
    if (std::uint8_t& tries = tries_left_[byte_at(window_.bytes, at)]; tries > 0) --tries;
  }
}

Costs Contest::by_language(const Reading& reading) const noexcept {
  Costs costs = reading.words;
  costs.add(reading.priors);
  costs.add(outside_);
  return costs;
}

const Reading& Contest::leader() const noexcept {
  return *std::ranges::min_element(
      readings_, {}, [](const Reading& reading) { return reading.running ? reading.total() : INT32_MAX; });
}

void Contest::drop_losers() {
  const Reading& ahead = leader();
  const int best = ahead.total();
  // While even the leader reads badly, as in a title full of ornaments, its lead says little.
  const int gap = hopeless_gap + std::clamp(2 * (ahead.base - fair_cost_per_byte * static_cast<int>(scored_bytes_)), 0,
                                            3 * hopeless_gap);
  for (Reading& reading : readings_) {
    // Its own handicap does not drive a reading out, because the rivals may yet do worse than a stray byte.
    if (!reading.running || reading.total() - reading.handicap <= best + gap) continue;
    reading.running = false;
    reading.gap_when_dropped = reading.total() - best;
    --running_;
  }
}

bool Contest::check_structure() {
  const Reading* const winner = &leader();
  bool winner_fell = false;
  for (Reading& reading : readings_) {
    if (!reading.running || std::exchange(reading.measured, true)) continue;
    const Fit fit = measure_fit(window_.bytes, reading.encoding);
    reading.has_four_bytes = fit.has_four_bytes;
    reading.malformed = fit.errors > 0;
    if (!reading.malformed) continue;
    reading.handicap = nats(8) + static_cast<int>(nats(400) * fit.errors / (fit.errors + fit.characters + 50));
    winner_fell = winner_fell || &reading == winner;
  }
  return winner_fell;
}

void Contest::restart() {
  for (Reading& reading : readings_) {
    reading.words = {};
    reading.base = 0;
    reading.resume = 0;
    reading.running = true;
  }
  running_ = readings_.size();
  surroundings_ = Surroundings(window_.bytes);
  only_disputed_ = false;
  scored_bytes_ = letters_ = 0;
}

std::string_view Contest::language(const Reading& reading) const noexcept {
  if (letters_ + surroundings_.letters() < letters_to_tell_language) return {};
  return model::language_tags[by_language(reading).best_language()];
}

Encoding Contest::name_of(const Reading& reading) const noexcept {
  if (reading.claim) return read_as(reading.claim->encoding);
  const model::Language language = reading.members.count() > 1 ? by_language(reading).best_language() : 0;
  std::size_t best = 0;
  int lowest = INT32_MAX;
  for (std::size_t i = 0; i < reading.members.size(); ++i) {
    if (!reading.members[i]) continue;

    if (const int prior = model::charsift_model.priors[i][language]; prior < lowest) {
      lowest = prior;
      best = i;
    }
  }
  const Encoding encoding = reading.has_four_bytes ? Encoding::gb18030 : model::encodings[best];
  return allowed_name(encoding, options_).value_or(encoding);
}

/// Single-byte encodings were joined on entry. Others agree more rarely: GBK has EUC-JP's kana, and the euro at 80.
bool Contest::reads_alike(const Reading& left, const Reading& right) const {
  if ((left.table && right.table) || left.first_text != right.first_text) return false;
  const auto agree = [&](std::string_view bytes) {
    return text_of(bytes, left.encoding) == text_of(bytes, right.encoding);
  };
  const std::string_view rest = window_.bytes.substr(next_high_byte(window_.bytes, 0));
  for (std::size_t size = 64; size < rest.size(); size *= 4) {
    if (!agree(rest.substr(0, size))) return false;
  }
  return agree(rest);
}

Ranking Contest::ranking() {
  constexpr std::size_t most_candidates = 5;
  struct Place {
    int gap;
    const Reading* reading;
  };
  const int best = leader().total();
  std::array<Place, std::size(model::encodings)> storage{};
  const std::span places(storage.data(), readings_.size());
  const auto odds = [](int gap) { return std::exp(-gap / (temperature * nats(1))); };
  double all_odds = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Reading& reading = readings_[i];
    places[i] = {reading.running ? reading.total() - best : reading.gap_when_dropped, &reading};
    all_odds += odds(places[i].gap);
  }
  std::ranges::sort(places, {}, [](const Place& place) { return std::pair(place.gap, place.reading); });

  Ranking result;
  result.cost_per_byte =
      places[0].reading->cost / static_cast<double>(nats(1) * std::max<std::size_t>(scored_bytes_, 1));
  // Some other encoding, or none, may then be the truth.
  result.is_nonsense = places[0].reading->cost > nats(24) + nats(7) * static_cast<int>(scored_bytes_);
  if (result.is_nonsense) all_odds *= 2;
  result.candidates.reserve(most_candidates);
  std::array<const Reading*, std::size(model::encodings)> listed{};
  for (const auto& [gap, reading] : places) {
    std::size_t twin = 0;
    while (twin < result.candidates.size() && !reads_alike(*listed[twin], *reading)) ++twin;
    if (twin < result.candidates.size()) {
      result.candidates[twin].confidence += odds(gap) / all_odds;
      if (reading->claim && (!listed[twin]->claim || reading->claim < listed[twin]->claim))
        result.candidates[twin].encoding = name_of(*reading);
      continue;
    }
    if (result.candidates.size() >= most_candidates && !reading->claim) continue;
    listed[twin] = reading;
    result.candidates.push_back({.encoding = name_of(*reading),
                                 .confidence = odds(gap) / all_odds,
                                 .language = language(*reading),
                                 .malformed = reading->malformed});
  }
  std::ranges::sort(result.candidates, std::greater{}, &Candidate::confidence);
  return result;
}

}  // namespace

Ranking rank_encodings(Window window, const DetectOptions& options, Claims claims, std::optional<Fit> utf8) {
  Contest contest(window, options, claims);
  contest.enter_legacy_encodings();
  if (utf8) contest.enter_utf8(*utf8);
  if (contest.empty()) return {};
  contest.run();
  while (contest.check_structure()) {
    contest.restart();
    contest.run();
  }
  return contest.ranking();
}

std::string_view language_of(std::string_view text, const DetectOptions& options) {
  Contest contest({text}, options, {});
  contest.enter_utf8({});
  contest.run();
  return contest.language(contest.leader());
}

}  // namespace charsift::detection
