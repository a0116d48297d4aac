#pragma once

#include "base/compiler.hpp"
#include "base/simd/convert_scalar.hpp"
#include "base/simd/lanes.hpp"

// Writing a vector of characters. For each scalar sink there is
//   void write<gaps>(sink, characters, owed, out)
// which moves `out` on, and may write 16 bytes beyond that. Most give every lane the same number of bytes, and then
// squeeze out the unused ones with a shuffle from a table. Some put a character's last byte into the gap after it;
// the last lane of `owed` then holds the byte that belongs in the next vector, or else 0.
namespace charsift::simd::vector {

constexpr std::size_t count_bits(std::uint64_t bits) { return static_cast<unsigned>(std::popcount(bits)); }
constexpr bool has_bit(unsigned bits, unsigned bit) { return (bits >> bit & 1) != 0; }

// A squeeze says which of 16 bytes are kept for each value of eight mask bits, and how many. The number is computed,
// not looked up: the next store's address hangs on it, and loads wait for stores whose address is not known.

/// A bit keeps one of the first or last eight bytes.
template <unsigned first>
struct EightBytes {
  static constexpr bool keeps(unsigned bits, unsigned byte) { return byte - first < 8 && has_bit(bits, byte - first); }
  static constexpr std::size_t size(std::size_t bits) { return count_bits(bits); }
};

/// A bit keeps a 16-bit unit.
struct Units {
  static constexpr bool keeps(unsigned bits, unsigned byte) { return has_bit(bits, byte / 2); }
  static constexpr std::size_t size(std::size_t bits) { return std::size_t{2} * count_bits(bits); }
};

/// Eight characters in two bytes each. Those without a bit have only the second.
struct ShortUtf8 {
  static constexpr bool keeps(unsigned bits, unsigned byte) { return byte % 2 == 1 || has_bit(bits, byte / 2); }
  static constexpr std::size_t size(std::size_t bits) { return std::size_t{8} + count_bits(bits); }
};

/// Four characters in four bytes each, ending with the third. Each has a byte, and one more for each of its two bits.
struct LongUtf8 {
  static constexpr bool keeps(unsigned bits, unsigned byte) {
    return byte % 4 == 2 || (byte % 4 < 2 && has_bit(bits, byte / 4 * 2 + byte % 4));
  }
  static constexpr std::size_t size(std::size_t bits) { return std::size_t{4} + count_bits(bits); }
};

/// The shuffles that move the kept bytes to the front.
template <typename Squeeze>
alignas(64) inline constexpr auto shuffles = [] {
  std::array<std::array<std::uint8_t, 16>, 256> all{};
  for (unsigned bits = 0; bits < 256; ++bits) {
    for (std::uint8_t byte = 0, kept = 0; byte < 16; ++byte) {
      if (Squeeze::keeps(bits, byte)) all[bits][kept++] = byte;
    }
  }
  return all;
}();

}  // namespace charsift::simd::vector

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// Writes one side of two vectors. Bits 0 to 7 of that side's half of `bits` squeeze `front`, and the rest `back`.
template <typename Front, typename Back = Front>
HWY_INLINE void put(Bytes front, Bytes back, std::uint32_t bits, std::size_t side, char*& out) {
  const std::size_t front_bits = bits >> 16 * side & 0xFF, back_bits = bits >> (16 * side + 8) & 0xFF;
  const Sixteen first = hn::TableLookupBytes(half(front, side), hn::Load(u8x16, shuffles<Front>[front_bits].data()));
  const Sixteen second = hn::TableLookupBytes(half(back, side), hn::Load(u8x16, shuffles<Back>[back_bits].data()));
  hn::StoreU(first, u8x16, reinterpret_cast<std::uint8_t*>(out));
  out += Front::size(front_bits);
  hn::StoreU(second, u8x16, reinterpret_cast<std::uint8_t*>(out));
  out += Back::size(back_bits);
}

/// Moves each byte to the next lane, through `owed`.
HWY_INLINE Bytes pass_on(Bytes bytes, Bytes& owed) {
  const Bytes moved = earlier<1>(owed, bytes);
  owed = bytes;
  return moved;
}

/// Writes a byte of `first` and a byte of `second` for each lane, squeezed by that lane's bit.
template <typename Squeeze>
HWY_INLINE void put_pairs(Bytes first, Bytes second, std::uint32_t bits, char*& out) {
  const Bytes front = hn::InterleaveLower(u8, first, second), back = hn::InterleaveUpper(u8, first, second);
  CHARSIFT_UNROLL(2)
  for (std::size_t side = 0; side < halves; ++side) put<Squeeze>(front, back, bits, side, out);
}

/// Writes `last`, after `middle` where `wide` has a top bit, and after `first` too where `threes` has.
HWY_INLINE void put_long_utf8(Bytes first, Bytes middle, Bytes last, Bytes wide, Bytes threes, char*& out) {
  const auto put_fours = [&out](Bytes starts, Bytes ends, std::uint32_t bits, std::size_t side) HWY_ATTR {
    const auto front = hn::BitCast(u16, starts), back = hn::BitCast(u16, ends);
    put<LongUtf8>(hn::BitCast(u8, hn::InterleaveLower(u16, front, back)),
                  hn::BitCast(u8, hn::InterleaveUpper(u16, front, back)), bits, side, out);
  };
  const std::uint32_t front_bits = top_bits(hn::InterleaveLower(u8, threes, wide));
  const std::uint32_t back_bits = top_bits(hn::InterleaveUpper(u8, threes, wide));
  CHARSIFT_UNROLL(2)
  for (std::size_t side = 0; side < halves; ++side) {
    put_fours(hn::InterleaveLower(u8, first, middle), hn::InterleaveLower(u8, last, last), front_bits, side);
    put_fours(hn::InterleaveUpper(u8, first, middle), hn::InterleaveUpper(u8, last, last), back_bits, side);
  }
}

template <bool gaps>
HWY_INLINE void write(scalar::ToUtf8 /*sink*/, const Characters& characters, Bytes& owed, char*& out) {
  const Bytes low = characters.low, high = characters.high, wide = bytes_of(characters.wide);
  const Bytes trail = set_bits(keep_bits(low, 0x3F), 0x80), last = hn::IfThenElse(characters.wide, trail, low);
  const Bytes middle = set_bits(hn::Or(shift_left<2>(high), shift_right<6>(low)), 0xC0);
  const Bytes threes = hn::SaturatedAdd(high, splat(0x78));  // In the top bit.
  if (!gaps && !any_high(threes)) return put_pairs<ShortUtf8>(middle, last, top_bits(wide), out);

  const Bytes first = set_bits(shift_right<4>(high), 0xE0);
  const Bytes second = hn::Xor(middle, keep_bits(bytes_of(is_high(threes)), 0x40));
  if constexpr (gaps) {
    // With the last byte in the gap, no lane has more than two.

    const Bytes narrow = hn::IfThenElse(characters.gaps, pass_on(hn::And(wide, trail), owed), low);
    return put_pairs<ShortUtf8>(first, hn::IfThenElse(characters.wide, second, narrow), top_bits(threes), out);
  }
  put_long_utf8(first, second, last, wide, threes, out);
}

template <bool big_endian>
HWY_INLINE void put_units(Bytes low, Bytes high, char* out) {
  const Bytes first = big_endian ? high : low, second = big_endian ? low : high;
  const Bytes front = hn::InterleaveLower(u8, first, second), back = hn::InterleaveUpper(u8, first, second);
  store(halves == 2 ? hn::ConcatLowerLower(u8, back, front) : front, out);
  store(halves == 2 ? hn::ConcatUpperUpper(u8, back, front) : back, out + width);
}

template <bool gaps, bool big_endian>
HWY_INLINE void write(scalar::ToUtf16<big_endian> /*sink*/, const Characters& characters, Bytes& /*owed*/, char*& out) {
  const Bytes low = characters.low, high = characters.high;
  if constexpr (gaps) {
    put_pairs<Units>(big_endian ? high : low, big_endian ? low : high, ~bits_of(characters.gaps), out);
  } else {
    put_units<big_endian>(low, high, out);
    out += 2 * width;
  }
}

HWY_INLINE void put_bytes(Bytes bytes, std::uint32_t unused, char*& out) {
  CHARSIFT_UNROLL(2)
  for (std::size_t side = 0; side < halves; ++side) put<EightBytes<0>, EightBytes<8>>(bytes, bytes, ~unused, side, out);
}

// These two take the table's entries, and only from UTF-8, where a gap follows every wide character.
template <bool gaps>
HWY_INLINE void write(scalar::ToSingleByte /*sink*/, const Characters& characters, Bytes& /*owed*/, char*& out) {
  put_bytes(characters.low, bits_of(characters.gaps), out);
}

template <bool gaps>
HWY_INLINE void write(scalar::ToDoubleByte /*sink*/, const Characters& characters, Bytes& owed, char*& out) {
  const Bytes bytes = hn::IfThenElse(characters.gaps, pass_on(characters.high, owed), characters.low);
  put_bytes(bytes, bits_of(hn::And(characters.gaps, is_zero(bytes))), out);
}

/// Writes exactly the characters, and nothing beyond.
template <typename Sink>
HWY_INLINE void write_ascii(Sink /*sink*/, Bytes bytes, char* out) {
  store(bytes, out);
}

template <bool big_endian>
HWY_INLINE void write_ascii(scalar::ToUtf16<big_endian> /*sink*/, Bytes bytes, char* out) {
  put_units<big_endian>(bytes, hn::Zero(u8), out);
}

/// The most bytes that a sink writes for one lane.
template <typename Sink>
inline constexpr std::size_t most_bytes = std::is_same_v<Sink, scalar::ToUtf8> ? 3 : Sink::unit;

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
