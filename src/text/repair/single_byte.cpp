// UTF-8 that was read as a single-byte encoding: each byte of a sequence has become a character.

#include <algorithm>
#include <optional>

#include "text/repair/cost.hpp"
#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

struct Undone {
  std::size_t size;
  char32_t character;
  int doubt;
};

class Undoer {
 public:
  Undoer(std::u32string_view text, Encoding read_as, Reading& reading)
      : text_(text),
        bytes_(byte_map(read_as)),
        is_windows_(bytes_[U'\u00A0'] == 0xA0),
        is_western_(read_as == Encoding::windows_1252),
        reading_(reading) {}

  void run() {
    for (std::size_t at = 0, floor = 0; at < text_.size();) {
      if (is_ascii(text_[at])) {
        ++at;
      } else if (is_foreign(text_[at])) {
        reading_.ends_correct = true;
        ++at;
      } else {
        std::size_t begin = at;
        while (begin > floor && is_ascii_letter(text_[begin - 1])) --begin;
        floor = at = take_word(begin, at);
      }
    }
  }

 private:
  [[nodiscard]] char32_t peek(std::size_t at) const noexcept { return at < text_.size() ? text_[at] : '\n'; }
  [[nodiscard]] bool is_foreign(char32_t c) const noexcept { return bytes_[c] == 0 && c != replacement_character; }

  /// Returns the end of the word.
  std::size_t take_word(std::size_t begin, std::size_t at) {
    Word word{.begin = begin, .first_piece = reading_.pieces.size()};
    std::size_t stray_letters = 0;
    while (at < text_.size()) {
      const char32_t c = text_[at];
      if (is_ascii(c) ? !is_ascii_letter(c) : is_foreign(c)) break;
      const auto undone = is_ascii(c) ? std::nullopt : undo(word.begin, at);
      if (!undone) {
        if (!is_ascii(c)) {
          stray_letters += model::is_letter(model::kind_of(c)) ? 1 : 0;
          word.doubt += nats(3);
        }
        ++at;
        continue;
      }
      add_piece(reading_.pieces, at, at + undone->size, undone->character);
      word.doubt += undone->doubt;
      word.needs_company = reading_.pieces.size() == word.first_piece + 1 && undone->size == 2 &&
                           (text_[at + 1] == ' ' ? may_be_letter_and_space(at) : may_end_a_word(at));
      at += undone->size;
      if (undone->character == U'à' && text_[at - 1] == ' ' && space_is_shared(word, at)) {
        reading_.pieces.back().end = static_cast<std::uint32_t>(--at);
        break;
      }
    }
    word.end = at;
    if (!is_western_) {
      const auto is_foreign_letter = [this](char32_t c) {
        return !is_ascii(c) && is_foreign(c) && model::is_letter(model::kind_of(c));
      };
      if (is_foreign_letter(peek(at)) || (begin > 0 && is_foreign_letter(text_[begin - 1]))) ++stray_letters;
    }
    // A word is garbled as a whole, but punctuation may have been added to it, and a sequence may be cut short.
    const std::size_t found = reading_.pieces.size() - word.first_piece;
    if (found == 0 || stray_letters > std::max<std::size_t>(found / 3, is_western_ ? 1 : 0)) {
      reading_.reject(word);
    } else {
      reading_.keep(word);
    }
    return at;
  }

  [[nodiscard]] std::optional<Undone> undo(std::size_t word_begin, std::size_t at) const {
    const std::uint8_t lead = bytes_[text_[at]];
    std::size_t size = sequence_size(lead);
    if (size == 0) return std::nullopt;
    if (lead == 0xED && (peek(at + 1) == ' ' || bytes_[peek(at + 1)] >= 0xA0)) size = surrogate_pair_size;

    char bytes[surrogate_pair_size] = {static_cast<char>(lead)};
    int spaces = 0, lost = 0, questions = 0;
    for (std::size_t i = 1; i < size; ++i) {
      const char32_t c = peek(at + i);
      std::uint8_t byte = bytes_[c];
      if (byte == 0) {
        if (!is_windows_) return std::nullopt;
        if (c == ' ') {
          ++spaces;
          byte = 0xA0;
        } else if (c == replacement_character || c == '?') {
          ++(c == '?' ? questions : lost);
          byte = lead == 0xE0 ? 0xA0 : 0x90;
        } else {
          return std::nullopt;
        }
      }
      bytes[i] = static_cast<char>(byte);
    }
    const Sequence sequence = read_sequence({bytes, size});
    if (sequence.character == 0 || sequence.size != size) return std::nullopt;
    if (spaces + lost + questions == 0) {
      // Science puts Greek letters inside Latin words, which the model does not expect.
      const bool is_greek_symbol = is_western_ && in_range(sequence.character, U'α', U'ο') && text_[at + 1] != U'»';
      return Undone{size, sequence.character, is_greek_symbol ? -nats(14) : 0};
    }

    // A question mark or a space may well be what it seems.
    if (questions > 0) {
      const bool is_inside = size == 2 ? at > word_begin && is_trail(bytes_[text_[at - 1]]) : spaces == 0;
      if (questions > 1 || !is_inside || !is_western_ || (size > 2 && bytes_[peek(at + 1)] == 0)) return std::nullopt;
      // The model prices U+FFFD as a fault, which it need not be here.
      return Undone{size, replacement_character, lead == 0xE2 && bytes[1] == '\x80' ? -nats(14) : nats(-4)};
    }
    if (lost > 0) return Undone{size, replacement_character, spaces * nats(8)};
    const bool is_usual = is_western_ && (lead == 0xC2 || lead == 0xC3);
    return Undone{size, sequence.character, spaces * (is_usual ? nats(3) : nats(6))};
  }

  /// For two characters that are a sequence: they may be the last of some capitals and punctuation, as in "AMANHÃ…".
  [[nodiscard]] bool may_end_a_word(std::size_t at) const noexcept {
    const std::u32string_view closers = text_[at] == U'Ã' ? U"…”»\x85\x94" : U"…”“’‘»«›‹–—™®\u00A0";
    if (text_[at] == U'Â' || closers.find(text_[at + 1]) == closers.npos || is_ascii_letter(peek(at + 2))) return false;
    return at > 0 && (in_range(text_[at - 1], 'A', 'Z') || !is_ascii(text_[at - 1]));
  }

  /// For a lead before a space: it may end a word in capitals, or be a word, as "Å" is in Norwegian.
  [[nodiscard]] bool may_be_letter_and_space(std::size_t at) const noexcept {
    const char32_t before = at > 0 ? text_[at - 1] : ' ';
    if (in_range(before, 'a', 'z')) return false;
    if (text_[at] == U'Â') return before == ' ' || in_range(before, 'A', 'Z') || !in_range(peek(at + 2), '!', '@');
    return text_[at] != U'Ã' || in_range(before, 'A', 'Z') || peek(at + 2) != ' ' || !in_range(peek(at + 3), 'a', 'z');
  }

  /// "à" ends in a no-break space, and often ends a word. Where that became a space, the next one may be gone too.
  [[nodiscard]] bool space_is_shared(const Word& word, std::size_t at) const {
    const char32_t next = peek(at);
    if (is_ascii(next) && !is_ascii_letter(next)) return in_range(next, '0', '9');
    std::u32string joined;
    for (std::size_t i = word.begin, piece = word.first_piece; i < at;) {
      const bool is_piece = reading_.pieces[piece].begin == i;
      joined += is_piece ? reading_.pieces[piece].character : text_[i];
      i = is_piece ? reading_.pieces[piece++].end : i + 1;
      if (joined.size() > model::longest_piece) return false;
    }
    const std::size_t split = joined.size();
    char32_t c = 0;
    while (joined.size() < model::longest_piece) {
      const auto undone = at < text_.size() ? undo(word.begin, at) : std::nullopt;
      c = undone ? undone->character : peek(at);
      if (!model::is_letter(model::kind_of(c))) break;
      joined += c;
      at += undone ? undone->size : 1;
    }
    if (joined.size() == split) return false;
    const int together = word_cost(joined);
    joined.insert(split, 1, ' ');
    // One letter is seldom a word, but "l" may be the start of "l'été".
    const bool is_lone_letter = joined.size() == split + 2 && c != '\'' && c != U'’';
    return word_cost(joined) + (split > 1 || is_lone_letter ? nats(3) : 0) < together;
  }

  std::u32string_view text_;
  const ByteMap& bytes_;
  bool is_windows_, is_western_;
  Reading& reading_;
};

}  // namespace

void undo_utf8_as_single_byte(std::u32string_view text, const Misreading& misreading, Reading& reading) {
  Undoer(text, misreading.read_as, reading).run();
}

}  // namespace charsift::repair
