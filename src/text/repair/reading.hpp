#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "text/repair/misreadings.hpp"
#include "text/repair/passage.hpp"

namespace charsift::repair {

/// A word that could be the outcome of a misreading.
struct Word {
  std::size_t begin = 0, end = 0;
  std::size_t first_piece = 0, end_piece = 0;
  int doubt = 0;               ///< The cost of what had to be assumed, such as a lost byte.
  bool needs_company = false;  ///< It may be correct, so it is repaired only along with other words or passages.
  bool after_correct = false;  ///< Since the word before came text that this misreading cannot give.
};

/// What a text says if a misreading is undone wherever that is possible. Whether it should be is not judged here.
struct Reading {
  std::vector<Word> words;
  std::vector<Piece> pieces;
  bool ends_correct = false;  ///< As `Word::after_correct`, for the end of the text.

  void clear() noexcept {
    words.clear();
    pieces.clear();
    ends_correct = false;
  }
  /// Accepts the pieces that were added since `word.first_piece`.
  void keep(Word word) {
    word.end_piece = pieces.size();
    word.after_correct = std::exchange(ends_correct, false);
    words.push_back(word);
  }
  void reject(const Word& word) {
    pieces.resize(word.first_piece);
    ends_correct = true;
  }
};

// One for each `Family`. `cut` says that the text goes on, so that it may end inside a character.
void undo_utf8_as_single_byte(std::u32string_view text, const Misreading& misreading, Reading& reading);
void undo_utf8_as_double_byte(std::u32string_view text, bool cut, const Misreading& misreading, Reading& reading);
void undo_legacy(std::u32string_view text, bool cut, const Misreading& misreading, Reading& reading);

constexpr bool is_ascii_letter(char32_t c) noexcept { return (c | 0x20) - 'a' < 26; }

}  // namespace charsift::repair
