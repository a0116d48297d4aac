#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.hpp"
#include "text/detect/language_model.hpp"

// Words as the lexicon keeps them. tools/model/lexicon/spelling.py has the same rules.
//
// A *mark* is what stands where something was lost: U+FFFD or a question mark. A word's *skeleton* has small letters,
// and one mark for each run of marks and of letters that can be lost. So it is the same however the word was damaged.
namespace charsift::restore {

inline constexpr char32_t mark = replacement_character;
inline constexpr char32_t dotted_capital_i = 0x130, dotless_i = 0x131, sharp_s = 0xDF;
inline constexpr std::size_t longest_word = 40;

/// For a letter: whether it is Latin and not ASCII.
constexpr bool is_losable(char32_t c) noexcept { return in_range(c, 0x80, 0x36F) || in_range(c, 0x1E00, 0x1EFF); }

constexpr bool is_ascii_letter(char32_t c) noexcept { return in_range(c | 0x20, 'a', 'z'); }
constexpr bool is_ascii_digit(char32_t c) noexcept { return in_range(c, '0', '9'); }
constexpr bool is_line_end(char32_t c) noexcept { return c == '\n' || c == '\r'; }
constexpr bool is_one_of(char32_t c, std::u32string_view set) noexcept {
  return std::ranges::find(set, c) != set.end();
}

inline bool is_letter(char32_t c) noexcept {
  return is_ascii(c) ? is_ascii_letter(c) : c != mark && model::is_letter(model::kind_of(c));
}
inline bool is_latin_letter(char32_t c) noexcept {
  return is_ascii(c) ? is_ascii_letter(c) : is_losable(c) && is_letter(c);
}
inline bool is_capital(char32_t c) noexcept {
  return is_ascii(c) ? in_range(c, 'A', 'Z') : c != mark && model::kind_of(c) == model::Kind::capital;
}

/// İ stays, because it can be lost and the i that it stands for cannot.
inline char32_t to_small(char32_t c) noexcept {
  if (is_ascii(c)) return in_range(c, 'A', 'Z') ? c | 0x20 : c;
  return c == dotted_capital_i || c == mark ? c : model::to_small(c);
}

/// For a small letter that `is_losable`. One without a capital beyond ASCII is returned as it is.
[[nodiscard]] char32_t to_capital(char32_t c) noexcept;

constexpr std::uint64_t hash_step(std::uint64_t state, std::uint64_t value) noexcept {
  const std::uint64_t mixed = (state ^ value) * 0x9E3779B97F4A7C15;
  return mixed ^ mixed >> 29;
}

template <typename Text>
constexpr std::uint64_t text_hash(const Text& text) noexcept {
  std::uint64_t state = 0;
  for (const auto c : text) state = hash_step(state, c);
  return state;
}

/// In `word`, a question mark is a mark too.
inline std::uint64_t skeleton_hash(std::u32string_view word) noexcept {
  std::uint64_t state = 0;
  bool in_run = false;
  for (const char32_t c : word) {
    const bool is_open = c == mark || c == '?' || is_losable(c);
    if (!is_open || !in_run) state = hash_step(state, is_open ? mark : to_small(c));
    in_run = is_open;
  }
  return state;
}

}  // namespace charsift::restore
