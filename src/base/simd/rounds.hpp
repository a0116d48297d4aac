#pragma once

#include "base/compiler.hpp"
#include "base/simd/avx512.hpp"
#include "base/simd/single_byte.hpp"
#include "base/simd/sinks.hpp"
#include "base/simd/sources.hpp"

// The loop of the vector conversions.
//
// In a web page, ASCII and other text take turns in a way that no branch predictor can foresee, and a wrong guess costs
// as much as converting a vector. So a round takes up to 64 vectors and sorts them into pure ASCII and mixed. Then it
// converts the mixed ones, which shows where the others belong, and then it copies those.
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

HWY_INLINE std::uint64_t without_first(std::uint64_t bits, std::size_t count) {
  for (; count > 0; --count) bits &= bits - 1;
  return bits;
}

template <typename Sink>
struct Round {
  static constexpr std::size_t out_step = width * Sink::unit;

  const char* in;
  std::uint64_t mixed;  ///< A bit for each vector.

  /// The number of mixed vectors that were not refused, and what the last of them leaves to the next vector.
  std::size_t taken;
  std::uint32_t spill;
  std::uint8_t owed;
  /// After n mixed vectors, vector i belongs at `place(base[n], i)`. A base itself may lie before the output.
  std::uintptr_t base[65];

  HWY_INLINE static char* place(std::uintptr_t from, std::size_t index) {
    return reinterpret_cast<char*>(from + index * out_step);  // NOLINT(performance-no-int-to-ptr)
  }

  /// Calls `write(n, i, out)` for bit i, the nth of `which`, until that returns false.
  template <typename Write>
  HWY_INLINE void write_each(std::uint64_t which, Write write) {
    std::size_t n = 0;
    for (std::uintptr_t from = base[0]; which != 0; which &= which - 1) {
      const std::size_t i = std::countr_zero(which);
      char* out = place(from, i);
      if (!write(n, i, out)) break;
      base[++n] = from = reinterpret_cast<std::uintptr_t>(out) - (i + 1) * out_step;
    }
    taken = n;
  }
};

/// Between forms of Unicode.
template <typename Source, typename Sink>
HWY_NOINLINE void convert_mixed(Source source, Sink sink, Round<Sink>& round) {
  std::uint32_t spill = 0;
  round.write_each(round.mixed, [&, in = round.in](std::size_t /*n*/, std::size_t i, char*& out) HWY_ATTR {
    Characters characters;
    std::uint32_t next = spill;
    if (!read(source, in + i * width * Source::unit, next, characters)) return false;
    spill = next;
    Bytes owed = hn::Zero(u8);
    write<has_gaps<Source>>(sink, characters, owed, out);
    return true;
  });
  round.spill = spill;
}

template <typename Sink>
HWY_NOINLINE void convert_mixed(scalar::FromSingleByte source, Sink sink, Round<Sink>& round) {
  const SingleByteTable& table = *source.table;
  const char* const in = round.in;
#if CHARSIFT_X86
  if (active_target() == Target::avx512) {
    round.taken =
        avx512::decode_mixed(table, Sink::unit == 1 ? Form::utf8 : Form::utf16le, in, round.mixed, round.base);
    return;
  }
#endif
  if (std::is_same_v<Sink, scalar::ToUtf8> && table.extends_latin1) {
    return round.write_each(round.mixed, [&](std::size_t /*n*/, std::size_t i, char*& out) HWY_ATTR {
      return HWY_LIKELY(decode_latin1(in + i * width, out)) || decode_vector(table, sink, in + i * width, out);
    });
  }
  if (std::is_same_v<Sink, scalar::ToUtf8> && table.mostly_packed) {
    return round.write_each(round.mixed, [&](std::size_t /*n*/, std::size_t i, char*& out) HWY_ATTR {
      return HWY_LIKELY(decode_packed(table, in + i * width, out)) || decode_vector(table, sink, in + i * width, out);
    });
  }
  round.write_each(round.mixed, [&](std::size_t /*n*/, std::size_t i, char*& out)
                                    HWY_ATTR { return decode_vector(table, sink, in + i * width, out); });
}

/// Reads all, looks up all, and then writes all: a processor overlaps the turns of a loop only if they are short.
template <typename Source, typename Sink>
HWY_NOINLINE void convert_through(const FlatTable& table, Source source, Sink sink, Round<Sink>& round) {
  Characters all[64];
  std::uint32_t spills[65], spill = spills[0] = 0;
  const char* const in = round.in;
  std::size_t readable = 0, found = 0;
  for (std::uint64_t rest = round.mixed; rest != 0; rest &= rest - 1) {
    Characters characters;
    if (!read(source, in + std::countr_zero(rest) * width, spill, characters)) break;
    make_keys(characters);
    all[readable] = {characters.low, characters.high, characters.wide, characters.gaps};
    spills[++readable] = spill;
  }
  while (found < readable && look_up(table, all[found])) ++found;

  const std::uint64_t refused = found < count_bits(round.mixed) ? without_first(round.mixed, found) : 0;
  Bytes owed = hn::Zero(u8);
  round.write_each(round.mixed ^ refused, [&](std::size_t n, std::size_t /*i*/, char*& out) HWY_ATTR {
    write<true>(sink, all[n], owed, out);
    return true;
  });
  round.spill = spills[found];
  round.owed = last_byte(owed);
}

template <typename Sink>
HWY_INLINE void convert_mixed(scalar::FromDoubleByte source, Sink sink, Round<Sink>& round) {
  convert_through(*source.table, source, sink, round);
}

HWY_INLINE void convert_mixed(scalar::FromUtf8 source, scalar::ToDoubleByte sink, Round<scalar::ToDoubleByte>& round) {
  convert_through(*sink.table, source, sink, round);
}

HWY_NOINLINE inline void convert_mixed(scalar::FromUtf8 source, scalar::ToSingleByte sink,
                                       Round<scalar::ToSingleByte>& round) {
  if (!sink.extends_latin1) return convert_through(*sink.table, source, sink, round);
  std::uint32_t spill = 0;
  round.write_each(round.mixed, [&, in = round.in](std::size_t /*n*/, std::size_t i, char*& out) HWY_ATTR {
    if (HWY_LIKELY(encode_latin1(in + i * width, spill, out))) return true;
    Characters characters;
    std::uint32_t next = spill;
    if (!read(source, in + i * width, next, characters)) return false;
    make_keys(characters);
    if (!look_up(*sink.table, characters)) return false;
    spill = next;
    put_bytes(characters.low, bits_of(characters.gaps), out);
    return true;
  });
  round.spill = spill;
}

/// Copies `length` vectors from each bit of `starts` on.
template <std::size_t length, typename Source, typename Sink>
HWY_INLINE void copy_ascii(Source source, Sink sink, const Round<Sink>& round, std::uint64_t starts) {
  constexpr std::size_t in_step = width * Source::unit;
  const char* const start = round.in;
  for (const std::uint64_t mixed = round.mixed; starts != 0; starts &= starts - 1) {
    const std::size_t i = std::countr_zero(starts);
    const char* const in = start + i * in_step;
    char* const out = round.place(round.base[count_bits(mixed & (starts - 1) & ~starts)], i);
    CHARSIFT_UNROLL(4)
    for (std::size_t part = 0; part < length; ++part) {
      if (length > 1 && part * in_step % 64 == 0) CHARSIFT_PREFETCH(in + (64 + part) * in_step);
      write_ascii(sink, read_ascii(source, in + part * in_step), out + part * round.out_step);
    }
  }
}

/// Returns false if it stopped at a vector that it refuses.
template <typename Source, typename Sink>
HWY_INLINE bool convert_round(Source source, Sink sink, std::size_t count, Cursor& cursor) {
  constexpr std::size_t in_step = width * Source::unit;
  const char* const in = cursor.in;
  const std::uint64_t mixed = marked_vectors(count, [=](std::size_t i) HWY_ATTR {
    const Bytes marks = mark_wide(source, in + i * in_step);
    // A vector that may start with a trail counts as mixed.
    return has_ascii_trails<Source> ? hn::Or(marks, load(in + i * in_step - (i > 0))) : marks;
  });

  Round<Sink> round;
  round.in = in, round.mixed = mixed, round.spill = 0, round.owed = 0;
  round.base[0] = reinterpret_cast<std::uintptr_t>(cursor.out);
  convert_mixed(source, sink, round);
  const bool refused = round.taken < count_bits(mixed);
  if (refused) count = std::countr_zero(without_first(mixed, round.taken));

  const std::uint64_t ascii = count == 64 ? ~mixed : ~mixed & ((std::uint64_t{1} << count) - 1);
  const std::uint64_t fours = ascii & ascii >> 1 & ascii >> 2 & ascii >> 3 & 0x1111111111111111;
  copy_ascii<4>(source, sink, round, fours);
  copy_ascii<1>(source, sink, round, ascii ^ fours * 15);

  cursor.in += count * in_step + count_bits(round.spill);
  cursor.out = round.place(round.base[round.taken], count);
  *cursor.out = static_cast<char>(round.owed);
  cursor.out += round.owed != 0 ? 1 : 0;
  return !refused;
}

/// Converts whole vectors, until one is refused or an end is near.
template <typename Source, typename Sink>
HWY_NOINLINE void convert_vectors(Source source, Sink sink, Cursor& cursor) {
  constexpr std::size_t look_ahead = has_gaps<Source> ? 2 : 0, overshoot = 20;
  while (cursor.left() >= look_ahead && cursor.room() >= overshoot) {
    const std::size_t count = std::min({std::size_t{64}, (cursor.left() - look_ahead) / (width * Source::unit),
                                        (cursor.room() - overshoot) / (width * most_bytes<Sink>)});
    if (count == 0 || !convert_round(source, sink, count, cursor)) break;
  }
}

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
