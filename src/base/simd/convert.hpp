#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Kernels that convert the valid run at the start of their input. They keep no state and know nothing of errors: each
// stops before the first character that is malformed, unfinished or not in its table, or when fewer than four bytes of
// room are left. They may write anywhere in the room, and never outside it.
namespace charsift::simd {

/// A kernel moves `in` and `out` past what it has converted.
struct Cursor {
  const char* in;
  const char* in_end;
  char* out;
  char* out_end;
  /// Says that the last run was short, so that setting up vectors is not worth it until this one has proved longer.
  bool wary = false;

  [[nodiscard]] std::size_t left() const noexcept { return static_cast<std::size_t>(in_end - in); }
  [[nodiscard]] std::size_t room() const noexcept { return static_cast<std::size_t>(out_end - out); }
};

enum class Form : std::uint8_t { utf8, utf16le, utf16be };

/// A single-byte encoding, laid out for each target.
struct SingleByteTable {
  /// One byte of output for each of the bytes 80 to FF; 0 for a hole.
  struct Plane {
    alignas(64) std::array<std::uint8_t, 128> bytes;
    /// What each row of 16 adds to the row before it. `low`, `last` and `packed` count from the input byte itself.
    std::array<std::uint8_t, 128> changes;
    /// The later rows change nothing, as is common where an alphabet is in Unicode's order.
    std::size_t changing_rows;
  };
  Plane low, high;            ///< The code point.
  Plane first, middle, last;  ///< Its UTF-8, with `first` 0 if that has two bytes.
  /// Most two-byte forms in one plane: two bits choose among `leads`, and six are the trail's. 0 for all the others.
  Plane packed;
  std::array<std::uint8_t, 16> leads;
  bool mostly_packed;
  /// Whether the bytes A0 to FF are U+00A0 to U+00FF, as in windows-1252, which kernels have a shorter way for.
  bool extends_latin1;
  /// By byte: its UTF-8, and in the last place the length of that, which is 0 for a hole.
  std::array<std::array<char, 4>, 256> utf8;

  /// `upper_half` has 0 for a hole.
  void fill(const std::array<char16_t, 128>& upper_half) noexcept;
};

/// Sixteen bits to sixteen bits, with 0 for a hole. To decode: from `lead << 8 | trail` to a code point above 7F. To
/// encode: from a code point above 7F to `first | second << 8`, where `second` is 0 if there is only one byte.
using FlatTable = std::array<std::uint16_t, 0x10000>;

/// Gives a table that is built only if it is needed.
using LateTable = const FlatTable& (*)() noexcept;

void decode_single_byte(const SingleByteTable& table, Form to, Cursor& cursor) noexcept;
/// For encodings in which every byte above 7F starts a pair.
void decode_double_byte(const FlatTable& table, Form to, Cursor& cursor) noexcept;
/// The same, except that A1 to DF alone are half-width katakana.
void decode_shift_jis(const FlatTable& table, Form to, Cursor& cursor) noexcept;
/// The same, except that 8F and a pair are found under that pair without its lead's top bit.
void decode_euc_jp(const FlatTable& table, Form to, Cursor& cursor) noexcept;
/// The same, except that four-byte forms are found in `long_forms` by their pointer.
void decode_gb18030(const FlatTable& table, LateTable long_forms, Form to, Cursor& cursor) noexcept;
void convert_unicode(Form from, Form to, Cursor& cursor) noexcept;

/// From UTF-8. The flag is that of `SingleByteTable`.
void encode_single_byte(const FlatTable& table, bool extends_latin1, Cursor& cursor) noexcept;
void encode_double_byte(const FlatTable& table, Cursor& cursor) noexcept;

}  // namespace charsift::simd
