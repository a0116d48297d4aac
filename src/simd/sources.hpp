#pragma once

#include "simd/convert_scalar.hpp"
#include "simd/lanes.hpp"

// Reading a vector of characters. For each scalar source there is
//   bool read(source, in, spill, characters)
// where `spill` is that of the vector before. It may look two bytes beyond the vector, and returns false if it meets
// anything malformed or rare, which leaves those bytes to the scalar twin.
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// One byte of each code point, or 0 for ASCII.
HWY_INLINE Bytes look_up(const SingleByteTable::Plane& plane, Bytes bytes) {
  Bytes index = hn::Xor(bytes, splat(0x80));
#if CHARSIFT_X86
  // A shuffle reads 16 entries and gives 0 for a negative index. Taking 16 off the index for each row, the changes
  // of all rows up to the wanted one add up to that row.
  Bytes found = hn::Zero(u8);
#pragma GCC unroll 8
  for (std::size_t row = 0; row < 128; row += 16) {
    found = hn::Xor(found, hn::TableLookupBytesOr0(load_table(&plane.changes[row]), index));
    index = hn::BitCast(u8, hn::SaturatedSub(hn::BitCast(i8, index), hn::Set(i8, 16)));
  }
  return found;
#else
  const uint8x16_t front = vqtbl4q_u8(vld1q_u8_x4(plane.bytes.data()), index.raw);
  return Bytes(vqtbx4q_u8(front, vld1q_u8_x4(&plane.bytes[64]), hn::Sub(index, splat(64)).raw));
#endif
}

HWY_INLINE bool read(scalar::FromSingleByte source, const char* in, std::uint32_t /*spill*/, Characters& characters) {
  const Bytes bytes = load(in), low = look_up(source.table->low, bytes), high = look_up(source.table->high, bytes);
  const ByteMask wide = is_high(bytes);
  characters = {hn::IfThenElse(wide, low, bytes), high, wide, no_lanes(), 0};
  return !any(hn::And(wide, is_zero(hn::Or(low, high))));
}

/// In a run of bytes that could each be a lead, every other one is, starting with the first. Adding a run's first bit
/// clears the run, which tells the runs that start on an even lane from the others.
HWY_INLINE std::uint64_t true_leads(std::uint64_t possible) {
  constexpr std::uint64_t even = 0x5555555555555555;
  const std::uint64_t even_starts = possible & ~(possible << 1) & even;
  return possible & ((possible + even_starts) ^ even);
}

template <bool has_katakana>
HWY_INLINE bool read(scalar::FromDoubleByte<has_katakana> source, const char* in, std::uint32_t spill,
                     Characters& characters) {
  const Bytes bytes = load(in);
  const ByteMask katakana_or_trail = is_between(bytes, 0xA1, 0xDF);
  const std::uint32_t possible = top_bits(has_katakana ? hn::IfThenZeroElse(katakana_or_trail, bytes) : bytes);
  const std::uint64_t lead_bits = true_leads(possible & ~spill), trail_bits = lead_bits << 1 | spill;
  const ByteMask leads = mask_of(static_cast<std::uint32_t>(lead_bits));
  const ByteMask trails = mask_of(static_cast<std::uint32_t>(trail_bits));
  Bytes low = load(in + 1), high = bytes;
  if (!look_up(*source.table, leads, low, high)) return false;
  characters = {hn::IfThenElse(leads, low, bytes), hn::IfThenElseZero(leads, high), leads, trails,
                static_cast<std::uint32_t>(trail_bits >> width)};
  if constexpr (has_katakana) {
    const ByteMask katakana = hn::AndNot(trails, katakana_or_trail);
    characters.low = hn::Sub(characters.low, keep_bits(bytes_of(katakana), 0xA1 - 0x61));
    characters.high = hn::Or(characters.high, bytes_of(katakana));
    characters.wide = hn::Or(leads, katakana);
  }
  return true;
}

HWY_INLINE bool read(scalar::FromUtf8 /*source*/, const char* in, std::uint32_t spill, Characters& characters) {
  const Bytes first = load(in), second = load(in + 1), third = load(in + 2);
  const ByteMask trails = signed_less(first, splat(0xC0)), leads = hn::AndNot(trails, is_high(first));
  const ByteMask threes = is_byte(keep_bits(first, 0xF0), 0xE0);

  // Trails must stand exactly where the leads call for them. A four-byte form fails this too, or the test below.
  const std::uint64_t called_for = std::uint64_t{bits_of(leads)} << 1 | std::uint64_t{bits_of(threes)} << 2 | spill;
  const std::uint64_t found = bits_of(trails) | std::uint64_t{bits_of(signed_less(third, splat(0xC0)))} << 2;
  if (((called_for ^ found) & (called_for | all_lanes)) != 0) return false;

  const Bytes last = hn::IfThenElse(threes, third, second), middle = hn::IfThenElse(threes, second, first);
  const Bytes low = hn::Or(keep_bits(last, 0x3F), hn::ShiftLeft<6>(middle));
  const Bytes high =
      hn::Or(keep_bits(hn::ShiftRight<2>(middle), 0x0F), hn::IfThenElseZero(threes, hn::ShiftLeft<4>(first)));
  const Bytes top = keep_bits(high, 0xF8);
  const ByteMask bad_three = hn::And(threes, hn::Or(is_zero(top), is_byte(top, 0xD8)));
  const ByteMask good_lead = is_between(first, 0xC2, 0xEF);
  characters = {hn::IfThenElse(leads, low, first), hn::IfThenElseZero(leads, high), leads, trails,
                static_cast<std::uint32_t>(called_for >> width)};
  return !any(hn::Or(bad_three, hn::AndNot(good_lead, leads)));
}

/// The first or second bytes of a vector's worth of 16-bit units.
template <bool second>
HWY_INLINE Bytes unit_bytes(const char* in) {
  if constexpr (second) return hn::ConcatOdd(u8, load(in + width), load(in));
  return hn::ConcatEven(u8, load(in + width), load(in));
}

template <bool big_endian>
HWY_INLINE bool read(scalar::FromUtf16<big_endian> /*source*/, const char* in, std::uint32_t /*spill*/,
                     Characters& characters) {
  const Bytes low = unit_bytes<big_endian>(in), high = unit_bytes<!big_endian>(in);
  characters = {low, high, hn::Or(is_high(low), hn::Not(is_zero(high))), no_lanes(), 0};
  return !any(is_byte(keep_bits(high, 0xF8), 0xD8));
}

/// Whether a source's characters can be longer than one lane.
template <typename Source>
inline constexpr bool has_gaps = Source::unit == 1 && !std::is_same_v<Source, scalar::FromSingleByte>;

/// Whether the last byte of a longer character can look like ASCII.
template <typename Source>
inline constexpr bool has_ascii_trails = has_gaps<Source> && !std::is_same_v<Source, scalar::FromUtf8>;

/// Bytes that have a top bit somewhere unless the vector of characters at `in` is all ASCII.
template <typename Source>
HWY_INLINE Bytes mark_wide(Source /*source*/, const char* in) {
  return load(in);
}

template <bool big_endian>
HWY_INLINE Bytes mark_wide(scalar::FromUtf16<big_endian> /*source*/, const char* in) {
  const Bytes lift = hn::BitCast(u8, hn::Set(u16, big_endian ? 0x007F : 0x7F00));
  return hn::SaturatedAdd(hn::Or(load(in), load(in + width)), lift);
}

template <typename Source>
HWY_INLINE Bytes read_ascii(Source /*source*/, const char* in) {
  return load(in);
}

template <bool big_endian>
HWY_INLINE Bytes read_ascii(scalar::FromUtf16<big_endian> /*source*/, const char* in) {
  return unit_bytes<big_endian>(in);
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
