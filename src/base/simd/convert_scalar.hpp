#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "base/compiler.hpp"
#include "base/simd/convert.hpp"
#include "base/utf8.hpp"

// The portable conversions, which are also the twins of the vector ones. Each joins a source to a sink:
//   Character Source::read(in, left)        one character; where `unit` is 1, only called on a byte above 7F;
//   std::size_t Sink::put(code_point, out)  writes up to four bytes and gives their number, or 0 to refuse.
// `unit` is the size of an ASCII character.
namespace charsift::simd::scalar {

/// `size` is 0 if there is none that a kernel takes.
struct Character {
  char32_t code_point = 0;
  std::size_t size = 0;
};

struct FromSingleByte {
  static constexpr std::size_t unit = 1;
  const SingleByteTable* table;

  Character read(const std::uint8_t* in, std::size_t /*left*/) const noexcept {
    const char32_t code_point = table->high.bytes[in[0] - 0x80] << 8 | table->low.bytes[in[0] - 0x80];
    if (code_point == 0) return {};
    return {code_point, 1};
  }
};

/// Every byte above 7F starts a pair. The sources derived from it also know forms that the vectors leave to them.
struct FromDoubleByte {
  static constexpr std::size_t unit = 1;
  const FlatTable* table;

  Character read(const std::uint8_t* in, std::size_t left) const noexcept {
    const char32_t code_point = left >= 2 ? (*table)[in[0] << 8 | in[1]] : 0;
    if (code_point == 0) return {};
    return {code_point, 2};
  }
};

struct FromShiftJis : FromDoubleByte {
  Character read(const std::uint8_t* in, std::size_t left) const noexcept {
    if (in_range(in[0], 0xA1, 0xDF)) return {0xFF61U + in[0] - 0xA1, 1};
    return FromDoubleByte::read(in, left);
  }
};

struct FromEucJp : FromDoubleByte {
  Character read(const std::uint8_t* in, std::size_t left) const noexcept {
    const std::size_t prefix = in[0] == 0x8F ? 1 : 0;  // Comes and goes too often for a branch.
    if (left < prefix + 2 || is_ascii(in[prefix])) return {};
    const char32_t code_point = (*table)[(in[prefix] ^ prefix << 7) << 8 | in[prefix + 1]];
    if (code_point == 0) return {};
    return {code_point, prefix + 2};
  }
};

struct FromGb18030 : FromDoubleByte {
  LateTable long_forms;

  Character read(const std::uint8_t* in, std::size_t left) const noexcept {
    if (left < 4 || !in_range(in[1], '0', '9')) return FromDoubleByte::read(in, left);
    if (!in_range(in[0], 0x81, 0x84) || !in_range(in[2], 0x81, 0xFE) || !in_range(in[3], '0', '9')) return {};
    const char32_t code_point =
        long_forms()[(in[0] - 0x81) * 12600 + (in[1] - '0') * 1260 + (in[2] - 0x81) * 10 + in[3] - '0'];
    if (code_point == 0) return {};
    return {code_point, 4};
  }
};

struct FromUtf8 {
  static constexpr std::size_t unit = 1;

  static Character read(const std::uint8_t* in, std::size_t left) noexcept {
    const auto trail = [in](std::size_t at) -> char32_t { return in[at] ^ 0x80U; };  // Below 40 if it is one.
    if (in[0] < 0xE0) {
      if (left < 2 || in[0] < 0xC2 || trail(1) >= 0x40) return {};
      return {(in[0] & 0x1FU) << 6 | trail(1), 2};
    }
    if (left < 3 || (trail(1) | trail(2)) >= 0x40) return {};
    const char32_t start = (in[0] & 0x0FU) << 12 | trail(1) << 6 | trail(2);
    if (in[0] < 0xF0) return start < 0x800 || is_surrogate(start) ? Character{} : Character{start, 3};
    if (left < 4 || trail(3) >= 0x40 || !in_range(start, 0x10000 >> 6, 0x10FFFF >> 6)) return {};
    return {start << 6 | trail(3), 4};
  }
};

template <bool big_endian>
struct FromUtf16 {
  static constexpr std::size_t unit = 2;

  static Character read(const std::uint8_t* in, std::size_t left) noexcept {
    const auto unit_at = [in](std::size_t at) -> char32_t { return in[at + !big_endian] << 8 | in[at + big_endian]; };
    if (left < 2) return {};
    if (!is_surrogate(unit_at(0))) return {unit_at(0), 2};
    if (left < 4 || unit_at(0) >= 0xDC00 || !in_range(unit_at(2), 0xDC00, 0xDFFF)) return {};
    return {join_surrogates(unit_at(0), unit_at(2)), 4};
  }
};

struct ToUtf8 {
  static constexpr std::size_t unit = 1;

  static std::size_t put(char32_t code_point, char* out) noexcept { return write_utf8(code_point, out); }
};

template <bool big_endian>
struct ToUtf16 {
  static constexpr std::size_t unit = 2;

  static std::size_t put(char32_t code_point, char* out) noexcept {
    const auto put_unit = [out](char32_t value, std::size_t at) {
      out[at + big_endian] = static_cast<char>(value);
      out[at + !big_endian] = static_cast<char>(value >> 8);
      return at + 2;
    };
    if (code_point <= 0xFFFF) return put_unit(code_point, 0);
    return put_unit(trail_surrogate(code_point), put_unit(lead_surrogate(code_point), 0));
  }

  /// `bytes` are eight characters, as they lie in memory.
  static void put_ascii(const std::uint8_t* bytes, char* out) noexcept {
    std::uint8_t narrow[8];
    std::uint16_t wide[8];
    std::memcpy(narrow, bytes, sizeof narrow);
    constexpr int shift = big_endian == (std::endian::native == std::endian::big) ? 0 : 8;
    for (std::size_t i = 0; i < 8; ++i) wide[i] = static_cast<std::uint16_t>(narrow[i] << shift);
    std::memcpy(out, wide, sizeof wide);
  }
};

struct ToSingleByte {
  static constexpr std::size_t unit = 1;
  const FlatTable* table;
  bool extends_latin1;

  std::size_t put(char32_t code_point, char* out) const noexcept {
    *out = static_cast<char>(code_point <= 0xFFFF ? (*table)[code_point] : 0);
    return *out != 0 ? 1 : 0;
  }
};

struct ToDoubleByte {
  static constexpr std::size_t unit = 1;
  const FlatTable* table;

  std::size_t put(char32_t code_point, char* out) const noexcept {
    const std::uint16_t bytes = code_point <= 0xFFFF ? (*table)[code_point] : 0;
    if (bytes == 0) return 0;
    out[0] = static_cast<char>(bytes);
    out[1] = static_cast<char>(bytes >> 8);
    return bytes > 0xFF ? 2 : 1;
  }
};

/// The top bits of eight bytes.
inline std::uint64_t high_bits_at(const void* bytes) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word & 0x8080808080808080;
}

/// The number of bytes before the first that has a bit in `marks`, which is not 0.
inline std::size_t bytes_before(std::uint64_t marks) noexcept {
  return (std::endian::native == std::endian::little ? std::countr_zero(marks) : std::countl_zero(marks)) / 8;
}

/// Writes eight bytes as if they were ASCII, and returns their top bits.
template <typename Sink>
CHARSIFT_ALWAYS_INLINE inline std::uint64_t copy_eight(const void* in, char* out, std::size_t at) noexcept {
  const auto* const bytes = static_cast<const std::uint8_t*>(in) + at;
  const std::uint64_t high = high_bits_at(bytes);
  if constexpr (Sink::unit == 1) {
    std::memcpy(out + at, bytes, 8);
  } else {
    Sink::put_ascii(bytes, out + 2 * at);
  }
  return high;
}

/// Takes the whole input if it is 8 to 64 bytes of ASCII. The words overlap as needed, so the length costs no branch.
template <typename Sink>
CHARSIFT_ALWAYS_INLINE inline bool copy_short_ascii(Cursor& cursor) noexcept {
  const std::size_t size = cursor.left();
  const char* const in = cursor.in;
  char* const out = cursor.out;
  if (size - 8 > 56 || cursor.room() < size * Sink::unit + 3 || copy_eight<Sink>(in, out, 0) != 0) return false;
  std::uint64_t high = 0;
  CHARSIFT_UNROLL(8)
  for (std::size_t at = 8; at < 64; at += 8) high |= copy_eight<Sink>(in, out, std::min(at, size - 8));
  if (high != 0) return false;
  cursor.in = in + size;
  cursor.out = out + size * Sink::unit;
  return true;
}

/// Copies the ASCII at the start of `in`, which has some, up to `limit` characters. Returns their number.
template <typename Sink>
CHARSIFT_ALWAYS_INLINE inline std::size_t copy_ascii(const std::uint8_t* in, char* out, std::size_t limit) noexcept {
  const auto copy_word = [in, out](std::size_t at) { return copy_eight<Sink>(in, out, at); };
  if (limit < 8) {
    if constexpr (Sink::unit == 1) *out = static_cast<char>(*in);
    if constexpr (Sink::unit == 2) Sink::put(*in, out);
    return 1;
  }
  if (const std::uint64_t high = copy_word(0)) return bytes_before(high);
  std::size_t at = 8;
  for (; at + 16 <= limit; at += 16) {
    const std::uint64_t front = copy_word(at), back = copy_word(at + 8);
    if ((front | back) != 0) return at + (front != 0 ? bytes_before(front) : 8 + bytes_before(back));
  }
  for (; at < limit; at += 8) {
    at = std::min(at, limit - 8);  // The last word overlaps the one before.
    if (const std::uint64_t high = copy_word(at)) return at + bytes_before(high);
  }
  return limit;
}

/// Converts until it has read `wanted` bytes or a few more. Returns false if it had to stop before.
template <typename Source, typename Sink>
CHARSIFT_NOINLINE bool convert(Source source, Sink sink, Cursor& cursor, std::size_t wanted) noexcept {
  const auto* in = reinterpret_cast<const std::uint8_t*>(cursor.in);
  const auto *const until = in + wanted, *const in_end = in + cursor.left();
  char *out = cursor.out, *const out_end = cursor.out_end;
  while (in < until && out_end - out >= 4) {
    if (Source::unit == 1 && is_ascii(*in)) {
      // Leaves three bytes of room, so that where a run stops does not depend on how it was stepped through.
      const std::size_t fit = static_cast<std::size_t>(out_end - out - 4) / Sink::unit + 1;
      const std::size_t count = copy_ascii<Sink>(in, out, std::min(static_cast<std::size_t>(until - in), fit));
      in += count;
      out += count * Sink::unit;
      continue;
    }
    const Character character = source.read(in, static_cast<std::size_t>(in_end - in));
    if (character.size == 0) break;
    const std::size_t written = sink.put(character.code_point, out);
    if (written == 0) break;
    in += character.size;
    out += written;
  }
  cursor.in = reinterpret_cast<const char*>(in);
  cursor.out = out;
  return in >= until;
}

/// Has no branch on the kind of character: every byte stores four, and moves on by the length in the last of them.
CHARSIFT_NOINLINE inline bool convert(FromSingleByte source, ToUtf8 /*sink*/, Cursor& cursor,
                                      std::size_t wanted) noexcept {
  const auto* in = reinterpret_cast<const std::uint8_t*>(cursor.in);
  const auto* const until = in + wanted;
  char *out = cursor.out, *const out_end = cursor.out_end;
  const auto put_one = [&] {
    const std::array<char, 4>& utf8 = source.table->utf8[*in];
    const auto size = static_cast<std::uint8_t>(utf8[3]);
    if (size == 0) return false;
    std::memcpy(out, utf8.data(), 4);
    out += size;
    ++in;
    return true;
  };
  const auto put_eight = [&] {
    CHARSIFT_UNROLL(8)
    for (int i = 0; i < 8; ++i) {
      if (!put_one()) return false;
    }
    return true;
  };
  bool valid = true;
  while (valid && until - in >= 8 && out_end - out >= 32) {
    if (high_bits_at(in) != 0) {
      valid = put_eight();
    } else {
      const auto count = copy_ascii<ToUtf8>(in, out, static_cast<std::size_t>(std::min(until - in, out_end - out - 3)));
      in += count;
      out += count;
    }
  }
  while (valid && in < until && out_end - out >= 4) valid = put_one();
  cursor.in = reinterpret_cast<const char*>(in);
  cursor.out = out;
  return in == until;
}

}  // namespace charsift::simd::scalar
