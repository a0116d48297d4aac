#include "simd/convert.hpp"

#include "simd/convert_scalar.hpp"
#include "simd/dispatch.hpp"
#include "simd/validate.hpp"

#if CHARSIFT_VECTORS
#include "simd/sinks.hpp"
#include "simd/sources.hpp"

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// A bit for each of `count` vectors that is not pure ASCII, or that may start with a trail.
template <typename Source>
HWY_INLINE std::uint64_t find_mixed(Source source, const char* in, std::size_t count, std::uint32_t spill) {
  std::uint64_t mixed = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i, in += width * Source::unit) {
    if constexpr (has_ascii_trails<Source>) {
      const std::uint32_t high = top_bits(load(in));
      mixed |= std::uint64_t{(high | spill) != 0} << i;
      spill = high >> (width - 1);
    } else {
      mixed |= std::uint64_t{any_high(mark_wide(source, in))} << i;
    }
  }
  return mixed;
}

// Converts whole vectors, until one is refused or an end is near.
//
// In a web page, ASCII and other text take turns in a way that no branch predictor can foresee, and a wrong guess costs
// as much as converting a vector. So each round first sorts up to 64 vectors into two kinds, then converts the mixed
// ones, which shows where the others belong, and then copies those.
template <typename Source, typename Sink>
HWY_NOINLINE void convert_vectors(Source source, Sink sink, Cursor& cursor) {
  constexpr std::size_t in_step = width * Source::unit, out_step = width * Sink::unit;
  constexpr std::size_t look_ahead = has_gaps<Source> ? 2 : 0, overshoot = 20;
  std::uint32_t spill = 0;
  for (bool refused = false; !refused && cursor.left() >= look_ahead && cursor.room() >= overshoot;) {
    const char* const in = cursor.in;
    char* const out = cursor.out;
    std::size_t count = std::min({std::size_t{64}, (cursor.left() - look_ahead) / in_step,
                                  (cursor.room() - overshoot) / (width * most_bytes<Sink>)});
    if (count == 0) break;
    const std::uint64_t mixed = find_mixed(source, in, count, spill);

    // `shift[n]` is how far the first n mixed vectors have moved what follows them.
    std::ptrdiff_t shift[65], moved = shift[0] = 0;
    std::size_t done = 0;
    for (std::uint64_t rest = mixed; rest != 0; rest &= rest - 1) {
      const std::size_t i = std::countr_zero(rest);
      char* to = out + (static_cast<std::ptrdiff_t>(i * out_step) + moved);
      Characters characters;
      if (!read(source, in + i * in_step, spill, characters) || !write<has_gaps<Source>>(sink, characters, to)) {
        refused = true;
        count = i;
        break;
      }
      spill = characters.spill;
      shift[++done] = moved = to - out - static_cast<std::ptrdiff_t>((i + 1) * out_step);
    }

    std::size_t copied = 0;
    for (std::uint64_t rest = ~mixed; copied < count - done; rest &= rest - 1, ++copied) {
      const std::size_t i = std::countr_zero(rest);
      write_ascii(sink, read_ascii(source, in + i * in_step),
                  out + (static_cast<std::ptrdiff_t>(i * out_step) + shift[i - copied]));
    }
    cursor.in += count * in_step;
    cursor.out += static_cast<std::ptrdiff_t>(count * out_step) + moved;
  }
  cursor.in += std::popcount(spill);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {
namespace {

// Lets `vectors` and the scalar twin take turns. The twin takes the ends and whatever the vectors refuse, and gets
// longer turns while they keep refusing.
template <typename Source, typename Sink, typename Vectors>
void take_turns(Source source, Sink sink, Cursor& cursor, Vectors vectors) noexcept {
  constexpr std::size_t shortest = 64, worth_it = 512, longest = 4096;
  if (cursor.wary && !scalar::convert(source, sink, cursor, std::min(worth_it, cursor.left()))) return;
  for (std::size_t turn = shortest; cursor.left() > 0;) {
    const char* const start = cursor.in;
    vectors(source, sink, cursor);
    turn = static_cast<std::size_t>(cursor.in - start) >= worth_it ? shortest : std::min(2 * turn, longest);
    if (!scalar::convert(source, sink, cursor, std::min(turn, cursor.left()))) return;
  }
}

template <typename Source, typename Sink>
void convert(Source source, Sink sink, Cursor& cursor) noexcept {
#if CHARSIFT_VECTORS
  if (cursor.left() >= 64 && active_target() != Target::scalar) {
    return take_turns(source, sink, cursor, vector::convert_vectors<Source, Sink>);
  }
#endif
  scalar::convert(source, sink, cursor, cursor.left());
}

template <typename Source>
void decode(Source source, Form to, Cursor& cursor) noexcept {
  if (to == Form::utf8) return convert(source, scalar::ToUtf8{}, cursor);
  if (to == Form::utf16le) return convert(source, scalar::ToUtf16<false>{}, cursor);
  scalar::convert(source, scalar::ToUtf16<true>{}, cursor, cursor.left());  // Only big-endian machines ask for it.
}

void copy_valid_utf8(Cursor& cursor) noexcept {
  constexpr std::size_t piece = 8192;  // Still in the cache when it is copied.
  while (cursor.room() >= 4) {
    const std::size_t size = valid_utf8_size({cursor.in, std::min({cursor.left(), cursor.room(), piece})});
    cursor.out = std::copy_n(cursor.in, size, cursor.out);
    cursor.in += size;
    if (size + 4 <= piece) break;
  }
}

}  // namespace

void SingleByteTable::fill(const std::array<char16_t, 128>& upper_half) noexcept {
  for (std::size_t i = 0; i < 128; ++i) {
    const char16_t code_point = upper_half[i], change = code_point ^ (i < 16 ? u'\0' : upper_half[i - 16]);
    low.bytes[i] = static_cast<std::uint8_t>(code_point);
    high.bytes[i] = static_cast<std::uint8_t>(code_point >> 8);
    low.changes[i] = static_cast<std::uint8_t>(change);
    high.changes[i] = static_cast<std::uint8_t>(change >> 8);
    utf8[i] = {static_cast<char>(i), 0, 0, 1};
    std::array<char, 4>& upper = utf8[0x80 + i] = {};
    if (code_point != 0) upper[3] = static_cast<char>(write_utf8(code_point, upper.data()));
  }
}

void decode_single_byte(const SingleByteTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromSingleByte{&table}, to, cursor);
}

void decode_double_byte(const FlatTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromDoubleByte<false>{&table}, to, cursor);
}

void decode_shift_jis(const FlatTable& table, Form to, Cursor& cursor) noexcept {
  decode(scalar::FromDoubleByte<true>{&table}, to, cursor);
}

void convert_unicode(Form from, Form to, Cursor& cursor) noexcept {
  if (from == Form::utf16le) return decode(scalar::FromUtf16<false>{}, to, cursor);
  if (from == Form::utf16be) return decode(scalar::FromUtf16<true>{}, to, cursor);
  if (to == Form::utf16le) return convert(scalar::FromUtf8{}, scalar::ToUtf16<false>{}, cursor);
  if (to == Form::utf16be) return convert(scalar::FromUtf8{}, scalar::ToUtf16<true>{}, cursor);
  copy_valid_utf8(cursor);
}

void encode_single_byte(const FlatTable& table, Cursor& cursor) noexcept {
  convert(scalar::FromUtf8{}, scalar::ToLegacy<false>{&table}, cursor);
}

void encode_double_byte(const FlatTable& table, Cursor& cursor) noexcept {
  convert(scalar::FromUtf8{}, scalar::ToLegacy<true>{&table}, cursor);
}

}  // namespace charsift::simd
