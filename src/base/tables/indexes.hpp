#pragma once

#include <array>
#include <cstdint>

#include "charsift/encoding.hpp"

// https://encoding.spec.whatwg.org/#indexes: code points by pointer, with 0 for a hole. Each array is long enough for
// every pointer that its decoders can form.
namespace charsift::index {

/// Bytes 80 to FF.
using SingleByte = std::array<char16_t, 128>;

/// For an encoding that `is_single_byte`. A strict subset gives what its name really holds.
const SingleByte& single_byte(Encoding encoding) noexcept;
/// The same, for an encoding that `is_web_single_byte`.
const SingleByte& web_upper_half(Encoding encoding) noexcept;

/// All 256 bytes of an encoding that `is_single_byte`, with U+FFFD for a hole.
std::array<char16_t, 256> code_points(Encoding encoding) noexcept;

/// Whether `byte` is written for its character, although a lower byte has that too.
bool is_preferred_byte(Encoding encoding, std::uint8_t byte) noexcept;

extern const std::array<char32_t, 126 * 157> big5;
extern const std::array<char16_t, 126 * 190> euc_kr;
extern const std::array<char16_t, 126 * 190> gb18030;
extern const std::array<char16_t, 60 * 188> jis0208;
extern const std::array<char16_t, 94 * 94> jis0212;
extern const std::array<char16_t, 63> iso_2022_jp_katakana;

struct Range {
  std::uint32_t pointer;
  char32_t code_point;
};
extern const std::array<Range, 207> gb18030_ranges;

}  // namespace charsift::index
