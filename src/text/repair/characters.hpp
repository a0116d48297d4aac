#pragma once

#include <string_view>

#include "base/compiler.hpp"
#include "base/utf8.hpp"
#include "text/detect/language_model.hpp"

// What the repair asks about single characters.
namespace charsift::repair {

using model::Kind;
using model::nats;

constexpr bool is_ascii_letter(char32_t c) noexcept { return (c | 0x20) - 'a' < 26; }
constexpr bool is_c1_control(char32_t c) noexcept { return in_range(c, 0x80, 0x9F); }
constexpr bool is_half_width_kana(char32_t c) noexcept { return in_range(c, 0xFF61, 0xFF9F); }

/// `model::kind_of`, inlined.
CHARSIFT_ALWAYS_INLINE inline Kind kind(char32_t c) noexcept {
  return c <= 0xFFFF ? model::character(c).kind : model::kind_of(c);
}
inline bool is_letter(char32_t c) noexcept { return model::is_letter(kind(c)); }

/// Whether it is a letter, but no capital, of an alphabet beyond Latin.
inline bool is_alphabet_letter(char32_t c) noexcept {
  return in_range(c, 0x370, 0x10FF) && kind(c) != Kind::capital && kind(c) < Kind::ideograph;
}

/// What a character costs with no context, in the language that has most use for it.
[[nodiscard]] int lowest_cost(char32_t c) noexcept;

/// The same, with the cost of that language being rare.
[[nodiscard]] int world_cost(char32_t c) noexcept;

/// Whether it is among the few thousand ideographs, kana and Hangul syllables that make up nearly all text.
[[nodiscard]] inline bool is_common_ideograph(char32_t c) noexcept {
  return kind(c) == Kind::ideograph && !is_half_width_kana(c) && lowest_cost(c) < nats(11);
}

/// The small letter without its accents.
[[nodiscard]] char32_t base_letter(char32_t c) noexcept;

/// How many letters beyond ASCII the language has that has the fewest, and all of `letters` among them. Only for
/// languages in Latin letters; 0 if there is none.
[[nodiscard]] std::size_t smallest_alphabet_with(std::u32string_view letters) noexcept;

}  // namespace charsift::repair
