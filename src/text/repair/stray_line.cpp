#include "text/repair/stray_line.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/whole_text.hpp"
#include "text/codec/handlers.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/plausibility.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

/// What a word costs in the language that suits it best.
int word_cost(std::u32string_view word) noexcept {
  // Greek writes ordinals as capitals with this accent behind them, where the model knows it only as a stray sign.
  if (word.size() > 1 && word.back() == U'΄' && in_range(word[word.size() - 2], U'Α', U'Ω')) word.remove_suffix(1);
  return word.size() <= model::longest_piece ? model::piece_costs(word, ' ', ' ').best()
                                             : static_cast<int>(model::text_costs(word).best());
}

/// What to take for UTF-8 in a word. The rest is legacy text.
enum class Utf8Part : std::uint8_t { whole_sequences, nothing, cut_sequences_too };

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

/// Reads the words of a line, each as legacy text or as UTF-8.
class WordReader {
 public:
  WordReader(std::string_view line, LegacyLine legacy, bool is_mostly_legacy) noexcept
      : line_(line), legacy_(legacy), is_mostly_legacy_(is_mostly_legacy) {}

  void read_line(Passage& passage) {
    passage.clear();
    for (std::string_view rest = line_; !rest.empty();) {
      const std::string_view word = take_word(rest);
      const Utf8Part part = has_sequence_start(word) ? choose(word).part : Utf8Part::nothing;
      read_word(word, offset_of(word), legacy_, part, passage);
    }
  }

  struct Choice {
    Utf8Part part = Utf8Part::nothing;
    int cost = INT32_MAX;
  };
  /// The likeliest way to read a word of the line.
  Choice choose(std::string_view word) {
    const bool has_choice = has_sequence_start(word);
    Choice best;
    for (const Utf8Part part : {Utf8Part::whole_sequences, Utf8Part::nothing, Utf8Part::cut_sequences_too}) {
      if (!has_choice && part != Utf8Part::nothing) continue;
      trial_.clear();
      int cost = -read_word(word, offset_of(word), legacy_, part, trial_);
      cost += word_cost(trial_.text());
      for (const char32_t c : trial_.text()) cost += rarity_cost(c);
      if (has_choice && part == Utf8Part::nothing) cost += is_mostly_legacy_ ? -nats(10) : nats(3);
      if (cost < best.cost) best = {part, cost};
    }
    return best;
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view word) const noexcept {
    return static_cast<std::size_t>(word.data() - line_.data());
  }

  std::string_view line_;
  LegacyLine legacy_;
  bool is_mostly_legacy_;
  Passage trial_;
};

/// How much better `rival` reads the line. It stops when that is out of the question.
int gain_of(WordReader& rival, WordReader& own, std::string_view line) {
  constexpr int hopeless = -nats(60);
  int gain = 0;
  while (!line.empty() && gain > hopeless) {
    const std::string_view word = take_word(line);
    if (!is_all_ascii(word)) gain += own.choose(word).cost - rival.choose(word).cost;
  }
  return gain;
}

}  // namespace

std::string_view take_word(std::string_view& bytes) noexcept {
  const auto size = static_cast<std::size_t>(std::ranges::find_if(bytes, is_separator) - bytes.begin());
  const std::string_view word = bytes.substr(0, std::max<std::size_t>(size, 1));
  bytes.remove_prefix(word.size());
  return word;
}

codec::Step decode_one(Encoding legacy, std::string_view bytes) {
  return codec::with_handler(legacy, 0, [&](auto handler) { return handler.decode(bytes, true); });
}

int rarity_cost(char32_t c) noexcept {
  return in_range(c, 0x180, 0x7FF) ? std::clamp(world_cost(c) - nats(9), 0, nats(4)) : 0;
}

void read_stray_line(const StrayLine& line, Passage& passage, Stories& stories) {
  const auto reader_for = [&](Encoding legacy) {
    return WordReader(line.bytes, LegacyLine(line.bytes, legacy, line.is_escaped, stories), line.is_mostly_legacy);
  };
  WordReader own = reader_for(line.legacy);
  own.read_line(passage);
  if (!line.may_be_western) return;
  // Files that mix two encodings often mix three, and this is the likeliest third.
  WordReader rival = reader_for(Encoding::windows_1252);
  const int gain = gain_of(rival, own, line.bytes), margin = line.is_mostly_legacy ? nats(20) : nats(10);
  if (gain <= margin * 3 / 5) return;
  Passage western;
  rival.read_line(western);
  const auto is_good_text = [text = western.text()] {
    const std::optional<model::Language> language = language_if_ordinary(text);
    return language && is_spelled_as_usual(text, *language);
  };
  if (gain > margin || is_good_text()) passage = std::move(western);
}

}  // namespace charsift::repair
