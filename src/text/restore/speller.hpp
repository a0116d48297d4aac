#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/restore/language_mix.hpp"
#include "text/restore/letter_search.hpp"
#include "text/restore/vocabulary.hpp"

namespace charsift::restore {

/// A word that a pattern can have been.
struct Spelling {
  std::uint64_t hash;         ///< Of its letters.
  Cost as_small, as_capital;  ///< By its first letter.
  std::uint32_t begin;
  std::uint8_t size;          ///< 0 stands for all the words that nobody thought of.
  std::uint8_t shared_marks;  ///< How many of its marks stand for two letters.
};

/// Finds the spellings of patterns in the file's words, in the lexicon and by their letters, and remembers them.
class Speller {
 public:
  /// Numbers of spellings.
  struct Range {
    std::uint32_t begin = 0, end = 0;
  };

  Speller(const Lexicon& lexicon, const FileWords& file_words);

  /// Words that cost more than `limit` are of no interest, which may spare a search.
  [[nodiscard]] Range spell(std::u32string_view pattern, Loss loss, const LanguageMix& mix, Cost limit);
  [[nodiscard]] const Spelling& operator[](std::uint32_t number) const noexcept { return spellings_[number]; }
  /// Valid until the next call of `spell`.
  [[nodiscard]] std::u16string_view letters(const Spelling& spelling) const noexcept {
    return std::u16string_view(letters_).substr(spelling.begin, spelling.size);
  }
  /// Keeps the memory bounded. It may end the life of all numbers.
  void tidy();

 private:
  struct Remembered {
    std::uint64_t key = 0;
    std::uint32_t begin = 0;
    std::uint8_t count = 0;
    bool is_complete = false;  // A search would add nothing.
  };
  struct Fill {
    std::uint32_t number;
    float as_small, as_capital;  // Chances.
  };

  Remembered& place_of(std::uint64_t key) noexcept;
  void find(Remembered& found, std::u32string_view pattern, Loss loss, const LanguageMix& mix, bool searches);
  void add_listed(std::u32string_view pattern, Loss loss, const LanguageMix& mix);
  void add_plain(std::u32string_view pattern, const LanguageMix& mix, std::size_t first);
  void add_searched(std::u32string_view pattern, Loss loss, const LanguageMix& mix, std::size_t first);
  [[nodiscard]] std::vector<LetterHint> known_parts(std::u32string_view pattern, Loss loss, std::size_t language);
  [[nodiscard]] std::size_t likeliest_foreign_language(std::u32string_view pattern, const LanguageMix& mix) const;
  /// Does nothing unless `word` can have become `pattern`.
  void add(std::u16string_view word, std::u32string_view pattern, Loss loss, Cost as_small, Cost as_capital);
  void add_unknown(Cost as_small, Cost as_capital);

  const Lexicon& lexicon_;
  const FileWords& file_words_;
  std::array<float, rank_count> share_by_rank_{};
  std::vector<Spelling> spellings_;
  std::u16string letters_, word_;
  std::vector<Remembered> remembered_;  // An open hash table.
  std::size_t remembered_count_ = 0;
  std::vector<Fill> fills_;
};

}  // namespace charsift::restore
