// Misreadings that are undone by writing a whole word back to bytes, and reading those again.

#include <algorithm>

#include "text/codec/handlers.hpp"
#include "text/repair/cost.hpp"
#include "text/repair/reading.hpp"
#include "text/repair/sequence.hpp"
#include "text/repair/syntax.hpp"

namespace charsift::repair {
namespace {

/// Whether ASCII `c` can be the second byte of a character.
constexpr bool can_trail(char32_t c) noexcept { return in_range(c, 0x40, 0x7E); }

/// Calls `take(begin, at)` for each word with more than ASCII; `at` is its first such character. It returns the end.
template <typename Take>
void for_each_word(std::u32string_view text, Take take) {
  for (std::size_t at = 0, floor = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      ++at;
      continue;
    }
    std::size_t begin = at;
    while (begin > floor && is_ascii_letter(text[begin - 1])) --begin;
    floor = at = take(begin, at);
  }
}

std::size_t end_of_word(std::u32string_view text, std::size_t at) noexcept {
  while (at < text.size() && (!is_ascii(text[at]) || can_trail(text[at]))) ++at;
  return at;
}

template <typename Handler>
void undo_legacy_with(Handler written, std::u32string_view text, bool cut, const ByteMap& bytes, Reading& reading) {
  SyntaxGuard guard(text);
  for_each_word(text, [&](std::size_t begin, std::size_t at) {
    Word word{.begin = begin, .first_piece = reading.pieces.size()};
    while (at < text.size() && (!is_ascii(text[at]) || is_ascii_letter(text[at]))) {
      if (is_ascii(text[at])) {
        ++at;
        continue;
      }
      char sequence[3];
      std::size_t size = 0;
      codec::Step step = codec::Step::need_more();
      while (step.kind == codec::Step::Kind::need_more && size < std::size(sequence) && at + size < text.size()) {
        const char32_t c = text[at + size];
        if (!is_ascii(c) && bytes[c] == 0) break;
        sequence[size++] = static_cast<char>(is_ascii(c) ? c : bytes[c]);
        step = written.decode({sequence, size}, false);
      }
      if (cut && step.kind == codec::Step::Kind::need_more && at + size == text.size()) break;
      const bool is_read = step.kind == codec::Step::Kind::emit && step.mark == 0;
      if (!is_read || (is_syntax(text[at + size - 1]) && guard.may_be_syntax(at + size - 1))) {
        reading.reject(word);
        return end_of_word(text, at);
      }
      if (guard.is_doubled_backslash(at + size - 1)) ++size;  // The garbled text was escaped.
      if (size > 1 || step.code_point != text[at]) add_piece(reading.pieces, at, at + size, step.code_point);
      at += size;
    }
    word.end = at;
    if (reading.pieces.size() > word.first_piece) reading.keep(word);
    return at + (at < text.size() ? 1 : 0);
  });
}

/// The bytes that a decoder showed as `c`; none if it cannot have.
codec::Encoded bytes_behind(char32_t c, Encoding read_as) noexcept {
  if (read_as == Encoding::shift_jis) {
    // What Windows shows for byte A0, and the user-defined area, which the standard only reads.
    if (c == 0xF8F0) return codec::Encoded::of(0xA0);
    if (in_range(c, 0xE000, 0xE757)) {
      const std::uint32_t trail = (c - 0xE000) % 188;
      return codec::Encoded::of(0xF0 + (c - 0xE000) / 188, trail + (trail < 0x3F ? 0x40 : 0x41));
    }
    return codec::ShiftJis::encode(c);
  }
  return codec::Gb18030{false}.encode(c);
}

/// Reads a word's bytes as UTF-8. A piece ends wherever both a character shown and a character meant do.
class Utf8Word {
 public:
  Utf8Word(Reading& reading, std::size_t at) noexcept : pieces_(reading.pieces), begin_(at), first_(pieces_.size()) {}

  /// Takes the bytes of the character before `end`. Returns false if they are not UTF-8.
  bool add(std::string_view bytes, std::size_t end) {
    for (const char byte : bytes) {
      if (size_ == 0 && is_ascii(static_cast<std::uint8_t>(byte))) {
        if (is_syntax(byte)) return false;
        emit(static_cast<char32_t>(byte));
      } else if (size_ > 0 || !after_loss_ || !is_utf8_trail(byte)) {
        held_[size_++] = byte;
        const Sequence sequence = read_sequence({held_, size_});
        if (sequence.size < size_ || (sequence.character == 0 && size_ == sequence_size(held_[0]))) return false;
        if (sequence.character != 0) emit(sequence.character);
      }
    }
    if (size_ == 0) close(end);
    return true;
  }

  /// The character before `end` stands for bytes that the decoder refused.
  void lose(std::size_t end) {
    emit(replacement_character);
    close(end);
    after_loss_ = true;
  }

  [[nodiscard]] bool is_inside_sequence() const noexcept { return size_ > 0; }
  /// Gives up what is unfinished, and returns where that starts.
  std::size_t retreat() {
    pieces_.resize(first_);
    return begin_;
  }
  void skip_to(std::size_t at) noexcept { begin_ = at; }

 private:
  void emit(char32_t character) {
    add_piece(pieces_, 0, 0, character);
    size_ = 0;
    after_loss_ = false;
  }

  void close(std::size_t end) {
    if (first_ == pieces_.size()) add_piece(pieces_, 0, 0, replacement_character);
    for (; first_ < pieces_.size(); ++first_) {
      pieces_[first_].begin = static_cast<std::uint32_t>(std::exchange(begin_, end));
      pieces_[first_].end = static_cast<std::uint32_t>(end);
    }
  }

  std::vector<Piece>& pieces_;
  std::size_t begin_, first_;  // Where the open group starts, in the text and in `pieces_`.
  char held_[4]{};
  std::size_t size_ = 0;
  bool after_loss_ = false;
};

}  // namespace

void undo_legacy(std::u32string_view text, bool cut, const Misreading& misreading, Reading& reading) {
  const ByteMap& bytes = byte_map(misreading.read_as);
  codec::with_handler(misreading.written, 0,
                      [&](auto written) { undo_legacy_with(written, text, cut, bytes, reading); });
}

void undo_utf8_as_double_byte(std::u32string_view text, bool cut, const Misreading& misreading, Reading& reading) {
  for_each_word(text, [&](std::size_t begin, std::size_t at) {
    Word word{.begin = begin, .first_piece = reading.pieces.size()};
    Utf8Word utf8(reading, at);
    bool fits = true;
    for (; fits && at < text.size(); ++at) {
      const char32_t c = text[at];
      const bool may_lose = reading.pieces.size() >= word.first_piece + 2;
      if (may_lose && (c == replacement_character || (c == '?' && utf8.is_inside_sequence()))) {
        utf8.lose(at + 1);
      } else if (!is_ascii(c)) {
        const codec::Encoded encoded = bytes_behind(c, misreading.read_as);
        fits = encoded.mappable && utf8.add({encoded.bytes.data(), encoded.size}, at + 1);
      } else if (is_ascii_letter(c) && !utf8.is_inside_sequence()) {
        utf8.skip_to(at + 1);
      } else {
        break;
      }
    }
    const bool is_cut = cut && at == text.size();
    word.end = fits && is_cut ? utf8.retreat() : at;
    if (!fits || (utf8.is_inside_sequence() && !is_cut) || reading.pieces.size() == word.first_piece) {
      reading.reject(word);
      return end_of_word(text, at);
    }
    reading.keep(word);
    return at;
  });
}

}  // namespace charsift::repair
