#pragma once

#include <array>

#include "base/compiler.hpp"
#include "base/simd/convert.hpp"
#include "base/simd/vector.hpp"

// What the vector sources and sinks share.
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// A vector of characters below U+10000, each in the lane where it starts. The two bytes of the code points are kept
/// in separate vectors, so that one instruction works on as many characters as a vector has bytes.
struct Characters {
  Bytes low, high;  ///< `high` is 0 except in the lanes of `wide`.
  ByteMask wide;    ///< Characters above 7F.
  ByteMask gaps;    ///< Lanes that hold only the later bytes of a character.

  // Constructors that the compiler writes would not be compiled for the vector target.
  HWY_INLINE Characters() {}
  HWY_INLINE Characters(Bytes lows, Bytes highs, ByteMask wide_lanes, ByteMask gap_lanes)
      : low(lows), high(highs), wide(wide_lanes), gaps(gap_lanes) {}
};

inline constexpr std::uint64_t all_lanes = (std::uint64_t{1} << width) - 1;

HWY_INLINE Bytes bytes_of(ByteMask mask) { return hn::VecFromMask(u8, mask); }
HWY_INLINE ByteMask no_lanes() { return hn::MaskFromVec(hn::Zero(u8)); }
HWY_INLINE bool any(ByteMask mask) { return any_high(bytes_of(mask)); }
HWY_INLINE ByteMask is_zero(Bytes bytes) { return hn::Eq(bytes, hn::Zero(u8)); }
HWY_INLINE Bytes keep_bits(Bytes bytes, std::uint8_t bits) { return hn::And(bytes, splat(bits)); }
HWY_INLINE Bytes set_bits(Bytes bytes, std::uint8_t bits) { return hn::Or(bytes, splat(bits)); }

/// The inverse of `bits_of`.
HWY_INLINE ByteMask mask_of(std::uint32_t bits) {
  alignas(32) static constexpr std::uint8_t source[32] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1,
                                                          2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};
  alignas(16) static constexpr std::uint8_t weights[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  return hn::TestBit(hn::TableLookupBytes(hn::BitCast(u8, hn::Set(u32, bits)), load(source)), load_table(weights));
}

HWY_INLINE std::uint8_t last_byte(Bytes bytes) {
#if CHARSIFT_X86
  return static_cast<std::uint8_t>(_mm256_extract_epi8(bytes.raw, 31));
#elif CHARSIFT_SIMD128
  return wasm_u8x16_extract_lane(bytes.raw, 15);
#else
  return vgetq_lane_u8(bytes.raw, 15);
#endif
}

inline constexpr hn::Full128<std::uint8_t> u8x16;
using Sixteen = hn::Vec<hn::Full128<std::uint8_t>>;

/// Shuffles work within 16 bytes, of which a vector has one or two.
inline constexpr std::size_t halves = width / 16;

HWY_INLINE Sixteen half(Bytes bytes, [[maybe_unused]] std::size_t index) {
#if CHARSIFT_X86
  return index == 0 ? hn::LowerHalf(u8x16, bytes) : hn::UpperHalf(u8x16, bytes);
#else
  return bytes;
#endif
}

using Key CHARSIFT_MAY_ALIAS = std::uint16_t;

#if CHARSIFT_NEON
// In clang the intrinsic is a macro, which cannot stand in a fold expression.
template <int lane>
HWY_INLINE uint16x8_t load_lane(const std::uint16_t* from, uint16x8_t into) {
  return vld1q_lane_u16(from, into, lane);
}
#endif

/// `table[index]` for eight indexes. Plain loads are faster than AVX2's gather.
template <int... lane>
HWY_INLINE Sixteen gather(const FlatTable& table, const Key* index, std::integer_sequence<int, lane...>) {
#if CHARSIFT_X86
  __m128i found = _mm_setzero_si128();
  ((found = _mm_insert_epi16(found, static_cast<short>(table[index[lane]]), lane)), ...);
  return Sixteen{found};
#elif CHARSIFT_SIMD128
  return Sixteen{wasm_u16x8_make(table[index[lane]]...)};
#else
  uint16x8_t found = vdupq_n_u16(0);
  ((found = load_lane<lane>(&table[index[lane]], found)), ...);
  return Sixteen(vreinterpretq_u8_u16(found));
#endif
}

/// Puts the keys for `look_up` in the place of `high`. No two wide lanes may be neighbours, so that each pair of lanes
/// needs only one key.
HWY_INLINE void make_keys(Characters& characters) {
  const auto lows = hn::BitCast(u16, hn::IfThenElseZero(characters.wide, characters.low));
  const auto highs = hn::BitCast(u16, characters.high);
  characters.high = hn::BitCast(u8, hn::Or(hn::ShiftRight<8>(hn::Or(lows, hn::ShiftLeft<8>(lows))),
                                           hn::ShiftLeft<8>(hn::Or(highs, hn::ShiftRight<8>(highs)))));
}

/// Replaces each wide character by its entry in `table`. Returns false on a hole.
HWY_INLINE bool look_up(const FlatTable& table, Characters& characters) {
  const auto* keys = reinterpret_cast<const Key*>(&characters.high);
  constexpr std::make_integer_sequence<int, 8> eight;
#if CHARSIFT_X86
  const Bytes found = hn::Combine(u8, gather(table, keys + 8, eight), gather(table, keys, eight));
#else
  const Bytes found = gather(table, keys, eight);
#endif
  alignas(16) static constexpr std::uint8_t evens[16] = {0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14};
  alignas(16) static constexpr std::uint8_t odds[16] = {1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15};
  const ByteMask wide = characters.wide;
  characters.low = hn::IfThenElse(wide, hn::TableLookupBytes(found, load_table(evens)), characters.low);
  characters.high = hn::IfThenElseZero(wide, hn::TableLookupBytes(found, load_table(odds)));
  const auto holes = hn::VecFromMask(u16, hn::Eq(hn::BitCast(u16, found), hn::Zero(u16)));
  return !any_high(hn::IfThenElseZero(wide, hn::BitCast(u8, holes)));
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
