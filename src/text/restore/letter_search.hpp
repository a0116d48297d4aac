#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/restore/lexicon.hpp"

// Spells words that the lexicon lacks, by the five-gram model of a language's letters. A *pattern* is a word in small
// letters with U+FFFD for each mark.
namespace charsift::restore {

/// What one mark stands for.
enum class Loss : std::uint8_t {
  character,
  sequence,  ///< A character, or two whose legacy bytes looked like the start of one UTF-8 sequence.
  byte,      ///< One byte of a character's UTF-8.
};

/// Whether a decoder of UTF-8 may have written one U+FFFD for these two letters in a Central European encoding.
[[nodiscard]] bool can_share_mark(char32_t first, char32_t second) noexcept;

struct SearchedWord {
  std::u16string letters;
  Cost cost;
};

/// Makes a letter likelier than the others for the mark at an index.
struct LetterHint {
  std::size_t index;
  char16_t letter;
  Cost weight;
};

/// The likeliest few words that leave `pattern`, the best first.
[[nodiscard]] std::vector<SearchedWord> search_letters(const Language& language, std::u32string_view pattern, Loss loss,
                                                       std::span<const LetterHint> hints);

/// The cost of the letters that are left, with no context across a mark. For a whole word it is exact.
[[nodiscard]] Cost cost_of_remaining_letters(const Language& language, std::u32string_view pattern) noexcept;

}  // namespace charsift::restore
