#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "text/restore/lexicon.hpp"
#include "text/restore/sites.hpp"

// What the neighbours say about a word or a symbol. tools/model/lexicon/neighbours.py learns the same features.
namespace charsift::restore {

/// What is left of a neighbour at worst, as hashes.
struct Outline {
  std::uint64_t whole = 0;
  std::array<std::uint64_t, 3> endings{};  ///< Of one, two and three characters.
};

[[nodiscard]] Outline outline_of(std::u32string_view text, char32_t site_mark) noexcept;

struct Neighbours {
  Outline earlier, before, after;
  bool are_in_capitals = false;
};

[[nodiscard]] Neighbours neighbours_of(const Lexicon& lexicon, const Passage& passage, const Site& site) noexcept;

/// What to take off the cost of `word`, which is in small letters.
[[nodiscard]] Cost word_support(const Language& language, std::u16string_view word, bool has_lost_capital,
                                const Neighbours& neighbours) noexcept;
/// The same for a symbol that touches a word with that hash: behind it, or before it and its first letter.
[[nodiscard]] Cost support_behind_word(const Language& language, char32_t symbol, std::uint64_t word) noexcept;
[[nodiscard]] Cost support_before_word(const Language& language, char32_t symbol, std::uint64_t word,
                                       char32_t first) noexcept;
[[nodiscard]] Cost symbol_support(const Language& language, char32_t symbol, const Outline& before, bool follows_space,
                                  const Outline& after, bool precedes_space) noexcept;

}  // namespace charsift::restore
