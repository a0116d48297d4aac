#include "text/repair/strays.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "charsift/detect.hpp"
#include "text/codec/handlers.hpp"
#include "text/repair/cost.hpp"
#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/settings.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

constexpr std::size_t sample_limit = 32 << 10, sample_kept = 2 << 10;

bool is_all_ascii(std::string_view bytes) noexcept { return simd::ascii_prefix(bytes) == bytes.size(); }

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
  LegacyLine(std::string_view bytes, std::size_t offset, Encoding legacy, bool is_escaped) noexcept
      : bytes_(bytes), offset_(offset), legacy_(legacy), is_escaped_(is_escaped), guard_(bytes) {}

  /// Adds the character at `offset`, and returns its size.
  std::size_t read(std::size_t offset, Passage& passage) {
    const std::size_t at = offset - offset_;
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
    const Passage::Origin origin{offset, Story{}.then(left_in(encoding))};
    passage.add(step.kind == codec::Step::Kind::emit ? step.code_point : replacement_character, origin);
    if (step.mark != 0) passage.add(step.mark, origin);
    return size;
  }

 private:
  static constexpr int rare_character = nats(15);

  std::string_view bytes_;
  std::size_t offset_;
  Encoding legacy_;
  bool is_escaped_;
  SyntaxGuard<char> guard_;
};

/// Returns what the model overcharges for the characters that were cut.
int read_word(std::string_view word, std::size_t offset, LegacyLine& legacy, Utf8Part part, Passage& passage) {
  int refund = 0;
  for (std::size_t at = 0; at < word.size();) {
    const std::string_view rest = word.substr(at);
    const Sequence sequence = part == Utf8Part::nothing ? Sequence{} : read_sequence(rest);
    const auto add = [&](char32_t character, Story story) { passage.add(character, {offset + at, story}); };
    if (is_ascii(byte_at(rest, 0))) {
      add(byte_at(rest, 0), {});
      ++at;
    } else if (sequence.character != 0) {
      add(sequence.character, sequence.size == surrogate_pair_size ? Story{}.then(Cause::surrogates) : Story{});
      at += sequence.size;
    } else if (part == Utf8Part::cut_sequences_too && sequence.size > 0) {
      const bool is_surrogate = sequence.size == 3 && rest[0] == '\xED';
      add(replacement_character, Story{}.then(is_surrogate ? Cause::surrogates : Cause::cut_sequence));
      // A lone lead is a letter in most legacy encodings, and tells of a cut only behind other UTF-8.
      const bool follows_utf8 = at > 0 && is_utf8_trail(word[at - 1]) && is_well_formed(word.substr(0, at));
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

std::optional<Encoding> detect_legacy(const std::string& sample) {
  // The line end keeps the detector from forgiving a last character as cut.
  for (const Candidate& candidate : detect(sample + '\n').candidates) {
    if (is_legacy_extension_of_ascii(candidate.encoding)) return candidate.encoding;
  }
  return std::nullopt;
}

}  // namespace

void StrayReader::survey(std::string_view window) {
  if (sample_.size() > sample_kept)
    sample_.erase(0, std::min(sample_.find(' ', sample_.size() - sample_kept), sample_.size()));
  is_dump_ = is_dump_ || window.find("INSERT INTO") != window.npos || window.find("insert into") != window.npos;
  std::size_t well_formed = 0, ill_formed = 0;
  while (!window.empty()) {
    std::string_view line = window.substr(0, std::min(window.find('\n'), window.size() - 1) + 1);
    window.remove_prefix(line.size());
    if (is_all_ascii(line)) continue;
    if (is_well_formed(line)) {
      ++well_formed;
    } else {
      bool has_legacy = false;
      std::size_t utf8_bytes = 0;
      const std::size_t size_before = sample_.size();
      while (!line.empty()) {
        const std::string_view word = take_word(line);
        const bool is_legacy = !is_damaged_utf8(word);
        has_legacy |= is_legacy;
        const bool is_plain = !is_legacy && is_all_ascii(word);
        if (!is_legacy && !is_plain) utf8_bytes += word.size();
        if (sample_.size() <= sample_limit && (is_legacy || is_plain)) sample_ += word;
      }
      if (!has_legacy) sample_.resize(size_before);
      ++(has_legacy && utf8_bytes < 8 ? ill_formed : well_formed);
    }
  }
  mostly_legacy_ = ill_formed > 8 * well_formed + 8;
  if (!given_) detected_ = detect_legacy(sample_).value_or(detected_);
  if (is_dump_) survey_backslashes();
}

void StrayReader::survey_backslashes() {
  for (std::string_view rest = sample_; !(rest = rest.substr(simd::ascii_prefix(rest))).empty();) {
    const std::size_t size = std::max<std::size_t>(decode_one(given_.value_or(detected_), rest).size, 1);
    const bool ends_in_backslash = rest[size - 1] == '\\';
    rest.remove_prefix(size);
    if (ends_in_backslash) (rest.starts_with('\\') ? has_doubled_backslash_ : has_single_backslash_) = true;
  }
}

/// Returns the cost of the words that are more than ASCII, if there is a choice of encodings.
int StrayReader::read_as(Encoding legacy, std::string_view bytes, std::size_t offset, Passage& passage) const {
  const bool is_contested = !given_ && detected_ != Encoding::windows_1252;
  passage.clear();
  LegacyLine line(bytes, offset, legacy, is_dump_ && has_doubled_backslash_ && !has_single_backslash_);
  Passage trial;
  int total = 0;
  for (const std::size_t end = offset + bytes.size(); !bytes.empty();) {
    const std::size_t start = end - bytes.size();
    const std::string_view word = take_word(bytes);
    Utf8Part chosen = Utf8Part::nothing;
    const bool has_choice = has_sequence_start(word);
    if (has_choice || (is_contested && !is_all_ascii(word))) {
      int best = INT32_MAX;
      for (const Utf8Part part : {Utf8Part::whole_sequences, Utf8Part::nothing, Utf8Part::cut_sequences_too}) {
        if (!has_choice && part != Utf8Part::nothing) continue;
        trial.clear();
        int cost = -read_word(word, start, line, part, trial);
        cost += word_cost(trial.text());
        for (const char32_t character : trial.text()) cost += rarity(character) / 2;
        if (has_choice && part == Utf8Part::nothing) cost += mostly_legacy_ ? -nats(10) : nats(3);
        if (cost < best) chosen = part;
        best = std::min(best, cost);
      }
      total += best;
    }
    read_word(word, start, line, chosen, passage);
  }
  return total;
}

void StrayReader::read(std::string_view bytes, std::size_t offset, Passage& passage) const {
  const Encoding legacy = given_.value_or(detected_);
  const int cost = read_as(legacy, bytes, offset, passage);
  if (given_ || legacy == Encoding::windows_1252) return;
  // Files that mix two encodings often mix three, and this is the likeliest third.
  Passage western;
  const int margin = mostly_legacy_ ? nats(20) : nats(10);
  if (read_as(Encoding::windows_1252, bytes, offset, western) + margin < cost) passage = std::move(western);
}

}  // namespace charsift::repair
