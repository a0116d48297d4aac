#include "base/simd/iso_2022_jp.hpp"

#include "base/compiler.hpp"
#include "base/simd/convert_scalar.hpp"
#include "base/simd/dispatch.hpp"

#if CHARSIFT_VECTORS
#include "base/simd/sinks.hpp"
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
namespace {

constexpr std::string_view to_ascii = "\x1B(B", to_pairs = "\x1B$B";

// ASCII other than ESC, SO and SI, which is the same in both directions.
template <typename Sink>
void copy_ascii_run(Sink sink, Cursor& cursor) noexcept {
  Cursor copy = cursor;  // Lets the caller's stay in registers.
  CHARSIFT_DISPATCH(copy_unshifted_ascii(sink, copy));
  cursor = copy;
}

template <typename Sink>
CHARSIFT_ALWAYS_INLINE inline void decode_pairs(const FlatTable& euc_jp, Sink sink, Cursor& at) noexcept {
  for (; at.left() >= 2 && at.room() >= 4; at.in += 2) {
    const unsigned pair = (static_cast<std::uint8_t>(at.in[0]) << 8 | static_cast<std::uint8_t>(at.in[1])) ^ 0x8080;
    if (pair < 0xA100 || euc_jp[pair] == 0) break;  // Below that are EUC-JP's other sets.
    at.out += sink.put(euc_jp[pair], at.out);
  }
}

CHARSIFT_ALWAYS_INLINE inline void encode_pairs(const FlatTable& euc_jp, Cursor& at) noexcept {
  while (at.left() > 0 && at.room() >= 4) {
    const auto [code_point, size] = scalar::FromUtf8::read(reinterpret_cast<const std::uint8_t*>(at.in), at.left());
    const unsigned pair = code_point <= 0xFFFF ? euc_jp[code_point] : 0;
    if ((pair & 0xFF) < 0xA1) break;
    *at.out++ = static_cast<char>(pair & 0x7F);
    *at.out++ = static_cast<char>(pair >> 8 & 0x7F);
    at.in += size;
  }
}

// Takes runs of each set in turn, with `escape` between them, until one is empty.
template <typename Ascii, typename Pairs, typename Escape>
void alternate(bool& in_pairs, Cursor& cursor, Ascii ascii, Pairs pairs, Escape escape) noexcept {
  Cursor at = cursor;
  const auto take = [&](bool now_pairs, auto run) {
    const char* const start = at.in;
    run(at);
    if (at.in == start) return false;
    cursor.in = at.in, cursor.out = at.out, in_pairs = now_pairs;
    return escape(now_pairs ? to_ascii : to_pairs, at);
  };
  if (in_pairs && !take(true, pairs)) return;
  while (take(false, ascii) && take(true, pairs)) continue;
}

template <typename Sink>
CHARSIFT_FLATTEN void decode(const FlatTable& euc_jp, bool& pairs, Sink sink, Cursor& cursor) noexcept {
  alternate(
      pairs, cursor, [sink](Cursor& at) { copy_ascii_run(sink, at); },
      [&](Cursor& at) { decode_pairs(euc_jp, sink, at); },
      [](std::string_view escape, Cursor& at) {
        if (!std::string_view(at.in, at.left()).starts_with(escape)) return false;
        at.in += escape.size();
        return true;
      });
}

}  // namespace

void decode_iso_2022_jp(const FlatTable& euc_jp, bool& pairs, Form to, Cursor& cursor) noexcept {
  if (to == Form::utf8) return decode(euc_jp, pairs, scalar::ToUtf8{}, cursor);
  if (to == Form::utf16le) return decode(euc_jp, pairs, scalar::ToUtf16<false>{}, cursor);
  decode(euc_jp, pairs, scalar::ToUtf16<true>{}, cursor);
}

CHARSIFT_FLATTEN void encode_iso_2022_jp(const FlatTable& euc_jp, bool& pairs, Cursor& cursor) noexcept {
  alternate(
      pairs, cursor, [](Cursor& at) { copy_ascii_run(scalar::ToUtf8{}, at); },
      [&](Cursor& at) { encode_pairs(euc_jp, at); },
      [](std::string_view escape, Cursor& at) {
        if (at.room() < escape.size()) return false;
        at.out = std::ranges::copy(escape, at.out).out;
        return true;
      });
}

}  // namespace charsift::simd
