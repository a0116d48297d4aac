#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/ascii.hpp"
#include "charsift/encoding.hpp"
#include "text/codec/step.hpp"
#include "text/repair/passage.hpp"

// Reading one line that is not all UTF-8, word by word.
namespace charsift::repair {

/// A line, and what its file has shown.
struct StrayLine {
  std::string_view bytes;
  Encoding legacy;
  bool is_escaped;  ///< Each second byte that looks like a backslash is doubled.
  bool is_mostly_legacy;
  bool may_be_western;  ///< It is also tried as windows-1252.
};

void read_stray_line(const StrayLine& line, Passage& passage, Stories& stories);

/// No legacy encoding uses a separator inside a character.
constexpr bool is_separator(char byte) noexcept { return static_cast<std::uint8_t>(byte) < 0x40 && !is_digit(byte); }

/// Removes and returns a word or one separator.
std::string_view take_word(std::string_view& bytes) noexcept;

/// The first character of non-empty `bytes`.
[[nodiscard]] codec::Step decode_one(Encoding legacy, std::string_view bytes);

/// Two legacy bytes are UTF-8 often enough, but then mostly of a rare letter.
[[nodiscard]] int rarity_cost(char32_t c) noexcept;

}  // namespace charsift::repair
