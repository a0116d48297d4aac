#include "text/repair/strays.hpp"

#include <algorithm>
#include <cstring>

#include "base/simd/scan.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "charsift/detect.hpp"
#include "text/codec/handlers.hpp"
#include "text/repair/blobs.hpp"
#include "text/repair/catalog.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/plausibility.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/settings.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

constexpr std::size_t sample_limit = 6 << 10, sample_kept = 1 << 10;
/// The encoding is detected again when the legacy text has grown by half, or by this much.
constexpr std::uint64_t detection_interval = 128 << 10;
/// The confidence below which `decode` warns too.
constexpr double sure_confidence = 0.9;

/// What a word costs in the language that suits it best.
int word_cost(std::u32string_view word) noexcept {
  return word.size() <= model::longest_piece ? model::piece_costs(word, ' ', ' ').best()
                                             : static_cast<int>(model::text_costs(word).best());
}

/// Two legacy bytes are UTF-8 often enough, but then mostly of a rare letter.
int rarity_cost(char32_t c) noexcept {
  return in_range(c, 0x180, 0x7FF) ? std::clamp(world_cost(c) - nats(9), 0, nats(4)) : 0;
}

/// Removes and returns a word or one separator. No legacy encoding uses a separator inside a character.
std::string_view take_word(std::string_view& bytes) noexcept {
  const auto is_separator = [](char byte) { return static_cast<std::uint8_t>(byte) < 0x40 && !is_digit(byte); };
  const auto size = static_cast<std::size_t>(std::ranges::find_if(bytes, is_separator) - bytes.begin());
  const std::string_view word = bytes.substr(0, std::max<std::size_t>(size, 1));
  bytes.remove_prefix(word.size());
  return word;
}

/// What to take for UTF-8 in a word. The rest is legacy text.
enum class Utf8Part : std::uint8_t { whole_sequences, nothing, cut_sequences_too };

codec::Step decode_one(Encoding legacy, std::string_view bytes) {
  return codec::with_handler(legacy, 0, [&](auto handler) { return handler.decode(bytes, true); });
}

/// Reads the characters of a line that are in a legacy encoding.
class LegacyLine {
 public:
  LegacyLine(std::string_view bytes, Encoding legacy, bool is_escaped, Stories& stories) noexcept
      : bytes_(bytes), legacy_(legacy), is_escaped_(is_escaped), guard_(bytes), stories_(stories) {}

  [[nodiscard]] Story story_of(const Step& step) const { return stories_.then(0, step); }

  /// Adds the character at `at`, and returns its size.
  std::size_t read(std::size_t at, Passage& passage) {
    codec::Step step = decode_one(legacy_, bytes_.substr(at));
    Encoding encoding = legacy_;
    std::size_t size = std::max<std::size_t>(step.size, 1);
    if (size == 2 && is_syntax(byte_at(bytes_, at + 1))) {
      if (is_escaped_ && guard_.is_doubled_backslash(at + 1)) {
        ++size;
      } else if (guard_.may_be_syntax(at + 1) && word_cost({&step.code_point, 1}) > rare_character) {
        // The first byte is a Western letter, or else what is left of a character that was cut short.
        size = 1;
        const bool is_western =
            at > 0 && is_ascii_letter(passage.text().empty() ? byte_at(bytes_, at - 1) : passage.text().back());
        step = is_western ? decode_one(encoding = Encoding::windows_1252, bytes_.substr(at))
                          : decode_one(legacy_, bytes_.substr(at, 1));
      }
    }
    const Story story = story_of({Cause::not_utf8, encoding});
    passage.add(step.kind == codec::Step::Kind::emit ? step.code_point : replacement_character, at, story);
    if (step.mark != 0) passage.add(step.mark, at, story);
    return size;
  }

 private:
  static constexpr int rare_character = nats(15);

  std::string_view bytes_;
  Encoding legacy_;
  bool is_escaped_;
  SyntaxGuard<char> guard_;
  Stories& stories_;
};

/// Returns what the model overcharges for the characters that were cut.
int read_word(std::string_view word, std::size_t offset, LegacyLine& legacy, Utf8Part part, Passage& passage) {
  int refund = 0;
  for (std::size_t at = 0; at < word.size();) {
    const std::string_view rest = word.substr(at);
    const Sequence sequence = part == Utf8Part::nothing ? Sequence{} : read_sequence(rest);
    const auto add = [&](char32_t character, Story story) { passage.add(character, offset + at, story); };
    if (is_ascii(byte_at(rest, 0))) {
      add(byte_at(rest, 0), {});
      ++at;
    } else if (sequence.character != 0) {
      add(sequence.character, sequence.size == surrogate_pair_size ? legacy.story_of({Cause::surrogates}) : Story{});
      at += sequence.size;
    } else if (part == Utf8Part::cut_sequences_too && sequence.size > 0) {
      const bool is_surrogate = sequence.size == 3 && rest[0] == '\xED';
      add(replacement_character, legacy.story_of({is_surrogate ? Cause::surrogates : Cause::cut_sequence}));
      Remnant remnant{.lost_values = ~std::uint64_t{0}};
      if (sequence.size < sequence_size(byte_at(rest, 0)))
        std::memcpy(remnant.bytes.data(), rest.data(), std::min<std::size_t>(sequence.size, remnant.bytes.size()));
      passage.set_last_remnant(remnant);
      // A lone lead is a letter in most legacy encodings, and tells of a cut only behind other UTF-8.
      const bool follows_utf8 = at > 0 && is_utf8_trail(word[at - 1]) && is_valid_utf8(word.substr(0, at));
      refund += follows_utf8 || is_surrogate || rest.starts_with("\xE2\x80") ? nats(12)
                : sequence.size > 1                                          ? 0
                                                                             : -nats(20);
      at += sequence.size;
    } else {
      at += legacy.read(offset + at, passage);
    }
  }
  return refund;
}

bool has_sequence_start(std::string_view word) noexcept {
  for (std::size_t at = 0; at + 1 < word.size(); ++at) {
    if (sequence_size(byte_at(word, at)) != 0 && is_utf8_trail(word[at + 1])) return true;
  }
  return false;
}

/// Whether all that keeps `word` from being UTF-8 is surrogates, or a last character that was cut short.
bool is_damaged_utf8(std::string_view word) noexcept {
  std::size_t whole = 0;
  while (!word.empty()) {
    const Sequence sequence = is_ascii(byte_at(word, 0)) ? Sequence{1, 1} : read_sequence(word);
    if (sequence.character == 0) {
      return word.starts_with("\xE2\x80") || (sequence.size == word.size() && whole > 5) ||
             (sequence.size == 3 && word.size() == 3 && word[0] == '\xED');
    }
    whole += sequence.size > 1 ? sequence.size : 0;
    word.remove_prefix(sequence.size);
  }
  return true;
}

}  // namespace

void StrayReader::survey(std::string_view bytes) {
  // What came before counts as this many lines at most.
  constexpr double remembered_lines = 64;
  const double kept = std::min(remembered_lines / (well_formed_ + ill_formed_ + 1), 1.0);
  well_formed_ *= kept;
  ill_formed_ *= kept;
  is_dump_ = is_dump_ || find_insertion(bytes) != bytes.npos;
  if (sample_.size() > sample_limit && seen_ + bytes.size() >= detected_at_ + detection_interval) {
    sample_.erase(0, std::min(sample_.find(' ', sample_.size() - sample_kept), sample_.size()));
    utf8_sample_.clear();
  }
  while (!(bytes = bytes.substr(bytes.substr(0, simd::ascii_prefix(bytes)).rfind('\n') + 1)).empty()) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    if (is_all_ascii(line)) continue;
    const bool is_legacy = !is_valid_utf8(line) && (sample_.size() > sample_limit || sample_line(line));
    ++(is_legacy ? ill_formed_ : well_formed_);
    seen_ += is_legacy ? line.size() : 0;
  }
  if (seen_ < detected_at_ + std::min(detected_at_ / 2, detection_interval)) return;
  detected_at_ = seen_;
  if (!given_ && !sample_.empty()) detect_encoding();
  if (is_dump_) survey_backslashes();
}

bool StrayReader::expects_accidents() const noexcept {
  return is_mostly_legacy() ||
         (ill_formed_ >= 2 && 2 * ill_formed_ >= well_formed_ && family_of(encoding()) == Family::double_byte);
}

bool StrayReader::is_utf8_by_accident(std::string_view text) const {
  if (!expects_accidents()) return false;
  // About one legacy character in seven is a sequence, at most, so that a line of many is no accident.
  constexpr std::size_t most_sequences = 6;
  std::size_t sequences = 0;
  std::uint8_t highest = 0;
  for (const char byte : text) {
    sequences += static_cast<std::uint8_t>(byte) >= 0xC0 ? 1 : 0;
    highest = std::max(highest, static_cast<std::uint8_t>(byte));
  }
  // True UTF-8 and its mojibake have longer sequences, or only those of Latin-1.
  if (sequences > most_sequences || !(is_mostly_legacy() || in_range(highest, 0xC4, 0xDF))) return false;

  // A line that is well-formed throughout was written in one encoding, so it is weighed as a whole.
  const Result legacy = decode(text, encoding(), {.bom = Bom::keep});
  if (legacy.faults.count > 0) return false;
  std::int64_t gain = model::text_costs(text).best() - model::text_costs(legacy.text).best();
  if (is_mostly_legacy()) gain += nats(10);
  while (!text.empty()) gain += rarity_cost(take_code_point(text));
  return gain > 0;
}

/// Adds the plain and the legacy words of a line to the sample. Returns whether it has little else.
bool StrayReader::sample_line(std::string_view line) {
  bool has_legacy = false;
  std::size_t utf8_bytes = 0;
  const std::size_t size_before = sample_.size();
  while (!line.empty() && (sample_.size() <= sample_limit || !has_legacy)) {
    // Of much markup, only what is near the text tells its language.
    constexpr std::size_t longest_plain = 200;
    if (line.size() > longest_plain && is_all_ascii(line.substr(0, longest_plain)))
      line.remove_prefix(simd::ascii_prefix(line) - longest_plain / 2);
    const std::string_view word = take_word(line);
    const bool is_legacy = !is_damaged_utf8(word), is_plain = !is_legacy && is_all_ascii(word);
    has_legacy |= is_legacy;
    if (!is_legacy && !is_plain) utf8_bytes += word.size();
    if (!is_legacy && !is_plain && utf8_sample_.size() < 200 && word.size() < 200 && is_valid_utf8(word))
      utf8_sample_.append(word) += ' ';
    if (is_legacy || (is_plain && sample_.size() <= sample_limit)) sample_ += word.substr(0, sample_limit);
  }
  if (!has_legacy) sample_.resize(size_before);
  return has_legacy && utf8_bytes < 8;
}

void StrayReader::detect_encoding() {
  DetectOptions options{.dos = true};
  // The UTF-8 on the same lines is likely to be in the same language.
  if (utf8_sample_.size() >= 12)
    options.language = model::language_tags[model::text_costs(utf8_sample_).best_language()];
  // The line end keeps the detector from forgiving a last character as cut.
  std::vector<Candidate> candidates = detect(sample_ + '\n', options).candidates;
  std::erase_if(candidates,
                [](const Candidate& candidate) { return !is_legacy_extension_of_ascii(candidate.encoding); });
  is_unsure_ = candidates.empty() || candidates[0].confidence < sure_confidence;
  if (!candidates.empty()) detected_ = candidates[0].encoding;
  runner_up_ = candidates.size() > 1 ? std::optional(candidates[1].encoding) : std::nullopt;
}

void StrayReader::add_doubt(ByteRange range, Stories& stories, Repairs& repairs) const {
  if (!is_unsure_) return;
  const auto place =
      std::ranges::upper_bound(repairs.doubts, range.begin, {}, [](const Doubt& doubt) { return doubt.range.begin; });
  repairs.doubts.insert(place, {.range = range,
                                .was_decoded = true,
                                .story = stories.tell(Step{Cause::not_utf8, detected_}),
                                .runner_up = runner_up_ ? stories.tell(Step{Cause::not_utf8, *runner_up_}) : ""});
}

void StrayReader::survey_backslashes() {
  for (std::string_view rest = sample_; !(rest = rest.substr(simd::ascii_prefix(rest))).empty();) {
    const std::size_t size = std::max<std::size_t>(decode_one(encoding(), rest).size, 1);
    const bool ends_in_backslash = rest[size - 1] == '\\';
    rest.remove_prefix(size);
    if (ends_in_backslash) (rest.starts_with('\\') ? has_doubled_backslash_ : has_single_backslash_) = true;
  }
}

/// Returns the cost of the words that are more than ASCII, if there is a choice of encodings.
int StrayReader::read_as(Encoding legacy, std::string_view bytes, Passage& passage, Stories& stories) const {
  const bool has_rival = !given_ && detected_ != Encoding::windows_1252;
  passage.clear();
  LegacyLine line(bytes, legacy, is_dump_ && has_doubled_backslash_ && !has_single_backslash_, stories);
  Passage trial;
  int total = 0;
  for (const std::size_t end = bytes.size(); !bytes.empty();) {
    const std::size_t start = end - bytes.size();
    const std::string_view word = take_word(bytes);
    Utf8Part chosen = Utf8Part::nothing;
    const bool has_choice = has_sequence_start(word);
    if (has_choice || (has_rival && !is_all_ascii(word))) {
      int best = INT32_MAX;
      for (const Utf8Part part : {Utf8Part::whole_sequences, Utf8Part::nothing, Utf8Part::cut_sequences_too}) {
        if (!has_choice && part != Utf8Part::nothing) continue;
        trial.clear();
        int cost = -read_word(word, start, line, part, trial);
        cost += word_cost(trial.text());
        for (const char32_t c : trial.text()) cost += rarity_cost(c);
        if (has_choice && part == Utf8Part::nothing) cost += is_mostly_legacy() ? -nats(10) : nats(3);
        if (cost < best) chosen = part;
        best = std::min(best, cost);
      }
      total += best;
    }
    read_word(word, start, line, chosen, passage);
  }
  return total;
}

void StrayReader::read(std::string_view bytes, Passage& passage, Stories& stories) const {
  const Encoding legacy = encoding();
  const int cost = read_as(legacy, bytes, passage, stories);
  if (given_ || legacy == Encoding::windows_1252) return;
  // Files that mix two encodings often mix three, and this is the likeliest third.
  Passage western;
  const int gain = cost - read_as(Encoding::windows_1252, bytes, western, stories);
  const int margin = is_mostly_legacy() ? nats(20) : nats(10);
  const auto is_good_text = [text = western.text()] {
    const std::optional<model::Language> language = language_if_ordinary(text);
    return language && is_spelled_as_usual(text, *language);
  };
  if (gain > margin || (gain > margin * 3 / 5 && is_good_text())) passage = std::move(western);
}

}  // namespace charsift::repair
