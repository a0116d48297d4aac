#pragma once

#include "simd/convert_scalar.hpp"
#include "simd/lanes.hpp"

// Writing a vector of characters. For each scalar sink there is
//   bool write<gaps>(sink, characters, out)
// which moves `out` on, may write 16 bytes beyond that, and returns false if it cannot write them all. Each gives every
// character the same number of bytes, and then squeezes out the unused ones with a shuffle from a table.
namespace charsift::simd::vector {

/// For each value of eight mask bits, the shuffle that moves the wanted bytes to the front, and their number.
struct Squeeze {
  alignas(64) std::uint8_t shuffle[256][16] = {};
  std::uint8_t size[256] = {};

  template <typename Wants>
  constexpr explicit Squeeze(Wants wants) {
    for (unsigned bits = 0; bits < 256; ++bits) {
      for (std::uint8_t byte = 0; byte < 16; ++byte) {
        if (wants(bits, byte)) shuffle[bits][size[bits]++] = byte;
      }
    }
  }
};

constexpr bool has_bit(unsigned bits, unsigned bit) { return (bits >> bit & 1) != 0; }

/// A bit drops one of the first eight bytes, one of the last eight, or a 16-bit unit.
inline constexpr Squeeze front_bytes([](unsigned bits, unsigned byte) { return byte < 8 && !has_bit(bits, byte); });
inline constexpr Squeeze back_bytes([](unsigned bits, unsigned byte) { return byte >= 8 && !has_bit(bits, byte - 8); });
inline constexpr Squeeze units([](unsigned bits, unsigned byte) { return !has_bit(bits, byte / 2); });

/// Eight characters in two bytes each. Those without a bit have only the second.
inline constexpr Squeeze short_utf8([](unsigned bits, unsigned byte) {
  return byte % 2 == 1 || has_bit(bits, byte / 2);
});

/// Four characters in four bytes each, ending with the third. Two bits give the length: 0 for one byte, 1 for two, 3
/// for three, and 2 for none.
inline constexpr Squeeze long_utf8([](unsigned bits, unsigned byte) {
  constexpr unsigned lengths[] = {1, 2, 0, 3};
  return byte % 4 < 3 && byte % 4 >= 3 - lengths[bits >> (byte / 4 * 2) & 3];
});

}  // namespace charsift::simd::vector

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

HWY_INLINE void put(Sixteen bytes, char* out) { hn::StoreU(bytes, u8x16, reinterpret_cast<std::uint8_t*>(out)); }

/// Uses the low eight of `bits`.
HWY_INLINE void put(Sixteen bytes, const Squeeze& squeeze, std::uint32_t bits, char*& out) {
  put(hn::TableLookupBytes(bytes, hn::Load(u8x16, squeeze.shuffle[bits & 0xFF])), out);
  out += squeeze.size[bits & 0xFF];
}

/// Writes a byte of `first` and a byte of `second` for each lane, squeezed by that lane's bit.
HWY_INLINE void put_pairs(Bytes first, Bytes second, const Squeeze& squeeze, std::uint32_t bits, char*& out) {
  const Bytes front = hn::InterleaveLower(u8, first, second), back = hn::InterleaveUpper(u8, first, second);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < halves; ++i) {
    put(half(front, i), squeeze, bits >> 16 * i, out);
    put(half(back, i), squeeze, bits >> (16 * i + 8), out);
  }
}

template <bool gaps>
HWY_INLINE bool write(scalar::ToUtf8 /*sink*/, const Characters& characters, char*& out) {
  const auto& [low, high, wide, gap_lanes, spill] = characters;
  const Bytes last = hn::IfThenElse(wide, set_bits(keep_bits(low, 0x3F), 0x80), low);
  const Bytes middle = set_bits(hn::Or(hn::ShiftLeft<2>(high), hn::ShiftRight<6>(low)), 0xC0);
  const Bytes threes = hn::SaturatedAdd(high, splat(0x78));  // In the top bit.
  if (!gaps && !any_high(threes)) {
    put_pairs(middle, last, short_utf8, bits_of(wide), out);
    return true;
  }

  const Bytes first = set_bits(hn::ShiftRight<4>(high), 0xE0);
  const Bytes second = hn::Xor(middle, keep_bits(bytes_of(is_high(threes)), 0x40));
  const Bytes none_or_three = gaps ? hn::Or(threes, bytes_of(gap_lanes)) : threes;
  const std::uint32_t front_bits = top_bits(hn::InterleaveLower(u8, bytes_of(wide), none_or_three));
  const std::uint32_t back_bits = top_bits(hn::InterleaveUpper(u8, bytes_of(wide), none_or_three));
  const auto front = hn::BitCast(u16, hn::InterleaveLower(u8, first, second));
  const auto back = hn::BitCast(u16, hn::InterleaveUpper(u8, first, second));
  const auto front_last = hn::BitCast(u16, hn::InterleaveLower(u8, last, last));
  const auto back_last = hn::BitCast(u16, hn::InterleaveUpper(u8, last, last));
#pragma GCC unroll 2
  for (std::size_t i = 0; i < halves; ++i) {
    put(half(hn::BitCast(u8, hn::InterleaveLower(u16, front, front_last)), i), long_utf8, front_bits >> 16 * i, out);
    put(half(hn::BitCast(u8, hn::InterleaveUpper(u16, front, front_last)), i), long_utf8, front_bits >> (16 * i + 8),
        out);
    put(half(hn::BitCast(u8, hn::InterleaveLower(u16, back, back_last)), i), long_utf8, back_bits >> 16 * i, out);
    put(half(hn::BitCast(u8, hn::InterleaveUpper(u16, back, back_last)), i), long_utf8, back_bits >> (16 * i + 8), out);
  }
  return true;
}

template <bool big_endian>
HWY_INLINE void put_units(Bytes low, Bytes high, char* out) {
  const Bytes first = big_endian ? high : low, second = big_endian ? low : high;
  const Bytes front = hn::InterleaveLower(u8, first, second), back = hn::InterleaveUpper(u8, first, second);
  store(halves == 2 ? hn::ConcatLowerLower(u8, back, front) : front, out);
  store(halves == 2 ? hn::ConcatUpperUpper(u8, back, front) : back, out + width);
}

template <bool gaps, bool big_endian>
HWY_INLINE bool write(scalar::ToUtf16<big_endian> /*sink*/, const Characters& characters, char*& out) {
  const Bytes low = characters.low, high = characters.high;
  if constexpr (gaps) {
    put_pairs(big_endian ? high : low, big_endian ? low : high, units, bits_of(characters.gaps), out);
  } else {
    put_units<big_endian>(low, high, out);
    out += 2 * width;
  }
  return true;
}

/// Only from UTF-8, where a character above 7F is followed by a gap that can take its second byte.
template <bool gaps, bool has_pairs>
HWY_INLINE bool write(scalar::ToLegacy<has_pairs> sink, const Characters& characters, char*& out) {
  static_assert(gaps);
  Bytes first = characters.low, second = characters.high;
  if (!look_up(*sink.table, characters.wide, first, second)) return false;
  Bytes bytes = hn::IfThenElse(characters.wide, first, characters.low);
  ByteMask unused = characters.gaps;
  if constexpr (has_pairs) {
    second = hn::IfThenElseZero(characters.wide, second);
    bytes = hn::IfThenElse(unused, move_up(second), bytes);
    unused = hn::And(unused, is_zero(bytes));
  }
  const std::uint32_t bits = bits_of(unused);
#pragma GCC unroll 2
  for (std::size_t i = 0; i < halves; ++i) {
    put(half(bytes, i), front_bytes, bits >> 16 * i, out);
    put(half(bytes, i), back_bytes, bits >> (16 * i + 8), out);
  }
  if constexpr (has_pairs) {
    const std::uint8_t beyond = last_byte(second);
    *out = static_cast<char>(beyond);
    out += beyond != 0;
  }
  return true;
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
