#include "simd/iso_2022_jp.hpp"

#include "simd/convert_scalar.hpp"
#include "simd/dispatch.hpp"

#if CHARSIFT_VECTORS
#include "simd/sinks.hpp"
#endif

namespace charsift::simd::scalar {
namespace {

template <typename Sink>
void copy_unshifted_ascii(Sink sink, Cursor& cursor) noexcept {
  Cursor at = cursor;
  for (; at.left() > 0 && at.room() >= 4; ++at.in) {
    const auto byte = static_cast<std::uint8_t>(*at.in);
    if (!in_range(byte, 0x1C, 0x7F) && (byte >= 0x1B || byte == 0x0E || byte == 0x0F)) break;
    at.out += sink.put(byte, at.out);
  }
  cursor = at;
}

template <typename Sink>
void decode_jis_pairs(const FlatTable& euc_jp, Sink sink, Cursor& cursor) noexcept {
  Cursor at = cursor;
  for (; at.left() >= 2 && at.room() >= 4; at.in += 2) {
    const unsigned pair = (static_cast<std::uint8_t>(at.in[0]) << 8 | static_cast<std::uint8_t>(at.in[1])) ^ 0x8080;
    if (pair < 0xA100 || euc_jp[pair] == 0) break;  // Below that are EUC-JP's half-width katakana.
    at.out += sink.put(euc_jp[pair], at.out);
  }
  cursor = at;
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

template <typename Sink>
void copy_unshifted_ascii(Sink sink, Cursor& cursor) noexcept {
  Cursor at = cursor;
  while (at.left() >= width && at.room() >= width * Sink::unit + 4) {
    const Bytes bytes = load(at.in);
    write_ascii(sink, bytes, at.out);
    const ByteMask shifts = hn::Or(is_byte(bytes, 0x1B), is_byte(set_bits(bytes, 1), 0x0F));
    if (const std::uint32_t stops = top_bits(hn::Or(bytes, bytes_of(shifts)))) {
      cursor.in = at.in + std::countr_zero(stops);
      cursor.out = at.out + std::countr_zero(stops) * Sink::unit;
      return;
    }
    at.in += width;
    at.out += width * Sink::unit;
  }
  scalar::copy_unshifted_ascii(sink, cursor = at);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

void copy_unshifted_ascii(Form to, Cursor& cursor) noexcept {
  if (to == Form::utf8) return CHARSIFT_DISPATCH(copy_unshifted_ascii(scalar::ToUtf8{}, cursor));
  if (to == Form::utf16le) return CHARSIFT_DISPATCH(copy_unshifted_ascii(scalar::ToUtf16<false>{}, cursor));
  scalar::copy_unshifted_ascii(scalar::ToUtf16<true>{}, cursor);
}

void decode_jis_pairs(const FlatTable& euc_jp, Form to, Cursor& cursor) noexcept {
  if (to == Form::utf8) return scalar::decode_jis_pairs(euc_jp, scalar::ToUtf8{}, cursor);
  if (to == Form::utf16le) return scalar::decode_jis_pairs(euc_jp, scalar::ToUtf16<false>{}, cursor);
  scalar::decode_jis_pairs(euc_jp, scalar::ToUtf16<true>{}, cursor);
}

void encode_jis_pairs(const FlatTable& euc_jp, Cursor& cursor) noexcept {
  Cursor at = cursor;
  while (at.left() > 0 && at.room() >= 4) {
    const auto [code_point, size] = scalar::FromUtf8::read(reinterpret_cast<const std::uint8_t*>(at.in), at.left());
    const unsigned pair = code_point <= 0xFFFF ? euc_jp[code_point] : 0;
    if ((pair & 0xFF) < 0xA1) break;
    *at.out++ = static_cast<char>(pair & 0x7F);
    *at.out++ = static_cast<char>(pair >> 8 & 0x7F);
    at.in += size;
  }
  cursor = at;
}

}  // namespace charsift::simd
