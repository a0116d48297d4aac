#pragma once

#include "base/simd/convert_scalar.hpp"
#include "base/simd/lanes.hpp"

// Reading a vector of characters. For each scalar source there is
//   bool read(source, in, spill, characters)
// where `spill` has a bit for each lane that belongs to a character of the vector before, and is set for the next. It
// may look two bytes beyond the vector, and returns false if it meets anything malformed or rare, which leaves those
// bytes to the scalar twin.
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// In a run of bytes that could each be a lead, every other one is, starting with the first. Adding a run's first bit
/// clears the run, which tells the runs that start on an even lane from the others.
HWY_INLINE std::uint64_t true_leads(std::uint64_t possible) {
  constexpr std::uint64_t even = 0x5555555555555555;
  const std::uint64_t even_starts = possible & ~(possible << 1) & even;
  return possible & ((possible + even_starts) ^ even);
}

/// Gives the pairs as they are, as keys for the table. Shorter and longer forms make keys that it lacks.
HWY_INLINE bool read(scalar::FromDoubleByte /*source*/, const char* in, std::uint32_t& spill, Characters& characters) {
  const Bytes bytes = load(in);

  const std::uint64_t lead_bits = true_leads(top_bits(bytes) & ~spill), trail_bits = lead_bits << 1 | spill;
  const ByteMask leads = mask_of(static_cast<std::uint32_t>(lead_bits));
  characters = {hn::IfThenElse(leads, load(in + 1), bytes), hn::IfThenElseZero(leads, bytes), leads,
                mask_of(static_cast<std::uint32_t>(trail_bits))};
  spill = static_cast<std::uint32_t>(trail_bits >> width);
  return true;
}

HWY_INLINE bool read(scalar::FromUtf8 /*source*/, const char* in, std::uint32_t& spill, Characters& characters) {
  const Bytes first = load(in), second = load(in + 1), third = load(in + 2);
  const ByteMask trails = signed_less(first, splat(0xC0)), leads = hn::AndNot(trails, is_high(first));
  const ByteMask threes = is_byte(keep_bits(first, 0xF0), 0xE0);

  // Trails must stand exactly where the leads call for them. A four-byte form fails this too, or the test below.
  const std::uint64_t called_for = std::uint64_t{bits_of(leads)} << 1 | std::uint64_t{bits_of(threes)} << 2 | spill;
  const std::uint64_t found = bits_of(trails) | std::uint64_t{bits_of(signed_less(third, splat(0xC0)))} << 2;
  if (((called_for ^ found) & (called_for | all_lanes)) != 0) return false;

  const Bytes last = hn::IfThenElse(threes, third, second), middle = hn::IfThenElse(threes, second, first);
  const Bytes low = hn::Or(keep_bits(last, 0x3F), shift_left<6>(middle));
  const Bytes high = hn::Or(shift_right<2>(keep_bits(middle, 0x3F)), hn::IfThenElseZero(threes, shift_left<4>(first)));
  const Bytes top = keep_bits(high, 0xF8);
  const ByteMask bad_three = hn::And(threes, hn::Or(is_zero(top), is_byte(top, 0xD8)));
  const ByteMask good_lead = is_between(first, 0xC2, 0xEF);
  characters = {hn::IfThenElse(leads, low, first), hn::IfThenElseZero(leads, high), leads, trails};
  spill = static_cast<std::uint32_t>(called_for >> width);
  return !any(hn::Or(bad_three, hn::AndNot(good_lead, leads)));
}

/// The first or second bytes of a vector's worth of 16-bit units.
template <bool second>
HWY_INLINE Bytes unit_bytes(const char* in) {
  if constexpr (second) return hn::ConcatOdd(u8, load(in + width), load(in));
  return hn::ConcatEven(u8, load(in + width), load(in));
}

template <bool big_endian>
HWY_INLINE bool read(scalar::FromUtf16<big_endian> /*source*/, const char* in, std::uint32_t& /*spill*/,
                     Characters& characters) {
  const Bytes low = unit_bytes<big_endian>(in), high = unit_bytes<!big_endian>(in);
  characters = {low, high, hn::Or(is_high(low), hn::Not(is_zero(high))), no_lanes()};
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
