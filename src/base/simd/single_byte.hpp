#pragma once

#include "base/compiler.hpp"
#include "base/simd/sinks.hpp"

// One vector of a single-byte encoding. `decode_vector` returns false, with `out` anywhere, if it meets a hole.
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

/// The entries of two planes for `bytes`. For ASCII, `own` gives the byte itself and `other` gives 0.
HWY_INLINE void look_up(Bytes bytes, const SingleByteTable::Plane& own_plane, Bytes& own,
                        const SingleByteTable::Plane& other_plane, Bytes& other) {
  Bytes index = hn::Xor(bytes, splat(0x80));
  own = bytes;
  other = hn::Zero(u8);
#if !CHARSIFT_NEON
  // A shuffle reads 16 entries and gives 0 for a negative index. Taking 16 off the index for each row, the changes
  // of all rows up to the wanted one add up to that row.
  CHARSIFT_UNROLL(8)
  for (std::size_t row = 0; row < 8; ++row) {
    if ((row == 3 || row == 5) && std::max(own_plane.changing_rows, other_plane.changing_rows) <= row) break;
    const Bytes column = CHARSIFT_X86 ? index : keep_bits(index, 0x8F);  // Only x86 ignores the bits between.
    own = hn::Add(own, hn::TableLookupBytesOr0(load_table(&own_plane.changes[16 * row]), column));
    other = hn::Add(other, hn::TableLookupBytesOr0(load_table(&other_plane.changes[16 * row]), column));
    index = hn::BitCast(u8, hn::SaturatedSub(hn::BitCast(i8, index), hn::BitCast(i8, splat(16))));
  }
#else
  for (std::size_t row = 0; row < 128; row += 64, index = hn::Sub(index, splat(64))) {
    own = Bytes(vqtbx4q_u8(own.raw, vld1q_u8_x4(&own_plane.bytes[row]), index.raw));
    other = Bytes(vqtbx4q_u8(other.raw, vld1q_u8_x4(&other_plane.bytes[row]), index.raw));
  }
#endif
}

template <bool big_endian>
HWY_INLINE bool decode_vector(const SingleByteTable& table, scalar::ToUtf16<big_endian> /*sink*/, const char* in,
                              char*& out) {
  const Bytes bytes = load(in);
  Bytes low, high;
  look_up(bytes, table.low, low, table.high, high);
  put_units<big_endian>(low, high, out);
  out += 2 * width;
  return !any_high(hn::IfThenElseZero(is_zero(hn::Or(low, high)), bytes));
}

HWY_INLINE bool decode_vector(const SingleByteTable& table, scalar::ToUtf8 /*sink*/, const char* in, char*& out) {
  const Bytes bytes = load(in);
  Bytes first, middle, last, unused;
  look_up(bytes, table.last, last, table.middle, middle);
  const Bytes no_lead = hn::AndNot(hn::Add(middle, middle), bytes);  // In the top bit: three bytes, or a hole.
  if (!any_high(no_lead)) {
    put_pairs<ShortUtf8>(middle, last, top_bits(bytes), out);
    return true;
  }
  look_up(bytes, table.last, unused, table.first, first);
  put_long_utf8(first, middle, last, bytes, no_lead, out);
  return !any_high(hn::AndNot(middle, bytes));
}

/// Reads one plane instead of two. Returns false, having changed nothing, unless that has every character.
HWY_INLINE bool decode_packed(const SingleByteTable& table, const char* in, char*& out) {
  const Bytes bytes = load(in);
  Bytes packed, unused;
  look_up(bytes, table.packed, packed, table.packed, unused);
  if (any_high(hn::IfThenElseZero(is_zero(packed), bytes))) return false;
  const Bytes lead = hn::TableLookupBytes(load_table(table.leads.data()), shift_right<6>(packed));
  const Bytes last = hn::IfThenElse(is_high(bytes), set_bits(keep_bits(packed, 0x3F), 0x80), bytes);
  put_pairs<ShortUtf8>(lead, last, top_bits(bytes), out);
  return true;
}

// The shorter ways for Latin-1 return false, having changed nothing, unless every wide character is U+00A0 to U+00FF.

HWY_INLINE bool decode_latin1(const char* in, char*& out) {
  const Bytes bytes = load(in);
  if (any(signed_less(bytes, splat(0xA0)))) return false;
  const Bytes lead = hn::Add(splat(0xC3), bytes_of(signed_less(bytes, splat(0xC0))));
  const Bytes last = hn::AndNot(keep_bits(bytes_of(is_high(bytes)), 0x40), bytes);
  put_pairs<ShortUtf8>(lead, last, top_bits(bytes), out);
  return true;
}

HWY_INLINE bool encode_latin1(const char* in, std::uint32_t& spill, char*& out) {
  const Bytes first = load(in), second = load(in + 1);
  const ByteMask upper = is_byte(first, 0xC3);
  const Bytes value = hn::Or(second, keep_bits(bytes_of(upper), 0x40));
  const ByteMask pairs = hn::AndNot(signed_less(value, splat(0xA0)),
                                    hn::And(hn::Or(upper, is_byte(first, 0xC2)), signed_less(second, splat(0xC0))));
  const std::uint64_t leads = bits_of(pairs), trails = leads << 1 | spill;
  if (((leads | trails) & all_lanes) != top_bits(first)) return false;
  spill = static_cast<std::uint32_t>(trails >> width);
  put_bytes(hn::IfThenElse(pairs, value, first), static_cast<std::uint32_t>(trails), out);
  return true;
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
