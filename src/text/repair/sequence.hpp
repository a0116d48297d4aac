#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/utf8.hpp"
#include "base/whole_text.hpp"

// UTF-8 sequences in bytes that may be anything.
namespace charsift::repair {

/// The size of the sequence that `lead` starts; 0 for ASCII and for a byte that starts none.
constexpr std::size_t sequence_size(std::uint8_t lead) noexcept {
  return lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
}

constexpr bool is_trail(std::uint8_t byte) noexcept { return in_range(byte, 0x80, 0xBF); }

/// Steps back from the middle of a sequence.
constexpr std::size_t start_of_character(std::string_view bytes, std::size_t at) noexcept {
  for (int steps = 0; steps < 3 && at > 0 && at < bytes.size() && is_utf8_trail(bytes[at]); ++steps) --at;
  return at;
}

/// The offset of the next U+FFFD, or `npos`. `find` would stop at each of the fullwidth signs that share its lead.
inline std::size_t find_replacement_character(std::string_view bytes, std::size_t from = 0) noexcept {
  constexpr std::size_t block = 256;
  for (from = bytes.find('\xEF', from); from != bytes.npos && bytes.size() - from >= block + 2; from += block) {
    std::uint8_t least = 0xFF;  // Compilers make vector code of this.
    for (std::size_t i = from; i < from + block; ++i)
      least = std::min(least, static_cast<std::uint8_t>((byte_at(bytes, i) ^ 0xEF) | (byte_at(bytes, i + 1) ^ 0xBF)));
    if (least == 0) break;
  }
  return bytes.find("\uFFFD", from);
}

struct Peeked {
  char32_t character;  ///< U+FFFF for any beyond.
  std::size_t size;
};

/// The character that starts at `at` in well-formed `text` and is not ASCII. Garbled text mixes sizes at random, so
/// this does not branch on them.
inline Peeked peek_character(std::string_view text, std::size_t at) noexcept {
  const std::uint32_t lead = byte_at(text, at), is_long = (lead >> 5) & 1;
  if (lead >= 0xF0) return {0xFFFF, 4};
  const std::uint32_t start = (lead & 0x1F) << 6 | (byte_at(text, at + 1) & 0x3FU);
  return {start << 6 * is_long | (byte_at(text, at + 1 + is_long) & 0x3FU), 2 + is_long};
}

struct Sequence {
  std::size_t size = 0;    ///< Of the lead and the trail bytes that follow it; 0 if there is no lead.
  char32_t character = 0;  ///< 0 unless the sequence is whole and well-formed, or a surrogate pair.
};

inline constexpr std::size_t surrogate_pair_size = 6;

/// For non-empty `bytes`.
constexpr Sequence read_sequence(std::string_view bytes) noexcept {
  const std::size_t wanted = sequence_size(byte_at(bytes, 0));
  if (wanted == 0) return {};
  std::size_t size = 1;
  while (size < wanted && size < bytes.size() && is_utf8_trail(bytes[size])) ++size;
  if (size < wanted) return {size};
  const char32_t value = take_code_point(bytes);
  if (in_range(value, 0xD800, 0xDBFF) && bytes.size() >= 3 && bytes[0] == '\xED' &&
      in_range(byte_at(bytes, 1), 0xB0, 0xBF) && is_utf8_trail(bytes[2])) {
    return {surrogate_pair_size, join_surrogates(value, take_code_point(bytes))};
  }
  return {size, is_scalar_value(value) && utf8_size(value) == size ? value : 0};
}

}  // namespace charsift::repair
