#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "charsift/encoding.hpp"

// The ways in which text gets garbled.
namespace charsift::repair {

/// Pairs of neighbouring characters that a misreading tends to leave, one bit for each sort.
using Signs = std::uint16_t;

namespace sign {
// The first and second byte of a UTF-8 sequence, as a single-byte encoding shows them.
inline constexpr Signs western = 1 << 0, central = 1 << 1, cyrillic = 1 << 2, baltic = 1 << 3, mac = 1 << 4,
                       dos = 1 << 5;
inline constexpr Signs lead_and_space = 1 << 6;
inline constexpr Signs latin_pair = 1 << 7;  // Two characters from the upper half of windows-1252.
inline constexpr Signs shift_jis_lead = 1 << 8;
inline constexpr Signs inner_capital = 1 << 9;  // KOI8 has its capitals where windows-1251 has small letters.
// The start of a long or a two-byte UTF-8 sequence, as a double-byte encoding shows it.
inline constexpr Signs gbk_long = 1 << 10, gbk_short = 1 << 11, shift_jis_long = 1 << 12, shift_jis_short = 1 << 13;
inline constexpr Signs control = 1 << 14;  // Anything, then a C1 control or U+FFFD.
}  // namespace sign

enum class Family : std::uint8_t { utf8_as_single_byte, utf8_as_double_byte, legacy };

struct Misreading {
  Family family;
  Encoding written, read_as;
  Signs signs;
  /// In nats: how much better a line must read once it is undone. The rarer a misreading is, and the more often correct
  /// text can be taken for it, the higher.
  double threshold;
  /// In nats: the cost of each change between garbled and correct words in a line.
  double switching;
  /// The tags of the languages that a legacy encoding is used for.
  std::string_view languages;
};

inline constexpr Signs as_latin = sign::latin_pair | sign::shift_jis_lead;
inline constexpr std::string_view cyrillic_languages = "ru uk bg be sr mk";

// clang-format off
inline constexpr Misreading misreadings[] = {
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::windows_1252, sign::western | sign::lead_and_space, 2, 3},
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::windows_1250, sign::central, 9, 6},
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::windows_1251, sign::cyrillic, 10, 6},
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::windows_1257, sign::baltic, 10, 6},
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::macintosh, sign::mac, 10, 6},
    {Family::utf8_as_single_byte, Encoding::utf_8, Encoding::ibm437, sign::dos, 10, 6},
    {Family::utf8_as_double_byte, Encoding::utf_8, Encoding::gbk, sign::gbk_long | sign::gbk_short, 12, 8},
    {Family::utf8_as_double_byte, Encoding::utf_8, Encoding::shift_jis, sign::shift_jis_long | sign::shift_jis_short, 10, 8},
    {Family::legacy, Encoding::windows_1251, Encoding::windows_1252, sign::latin_pair, 12, 8, cyrillic_languages},
    {Family::legacy, Encoding::gbk, Encoding::windows_1252, as_latin, 12, 8, "zh-Hans zh-Hant"},
    {Family::legacy, Encoding::shift_jis, Encoding::windows_1252, as_latin, 12, 8, "ja"},
    {Family::legacy, Encoding::euc_kr, Encoding::windows_1252, sign::latin_pair, 12, 8, "ko"},
    {Family::legacy, Encoding::windows_1253, Encoding::windows_1252, sign::latin_pair, 13, 8, "el"},
    {Family::legacy, Encoding::iso_8859_7, Encoding::windows_1252, sign::latin_pair, 13, 8, "el"},
    {Family::legacy, Encoding::koi8_u, Encoding::windows_1252, sign::latin_pair, 14, 8, "ru uk bg"},
    {Family::legacy, Encoding::big5, Encoding::windows_1252, sign::latin_pair, 14, 8, "zh-Hant"},
    {Family::legacy, Encoding::euc_jp, Encoding::windows_1252, sign::latin_pair, 14, 8, "ja"},
    {Family::legacy, Encoding::windows_1255, Encoding::windows_1252, sign::latin_pair, 15, 8, "he"},
    {Family::legacy, Encoding::windows_1256, Encoding::windows_1252, sign::latin_pair, 15, 8, "ar fa ur"},
    {Family::legacy, Encoding::windows_874, Encoding::windows_1252, sign::latin_pair, 15, 8, "th"},
    {Family::legacy, Encoding::windows_1251, Encoding::koi8_r, sign::inner_capital, 14, 10, cyrillic_languages},
    {Family::legacy, Encoding::koi8_r, Encoding::windows_1251, sign::inner_capital, 14, 10, "ru bg"},
    {Family::legacy, Encoding::koi8_u, Encoding::windows_1251, sign::inner_capital, 15, 10, "uk be"},
};
// clang-format on
inline constexpr std::size_t misreading_count = std::size(misreadings);

/// How many of them, at the start, are `utf8_as_single_byte`.
inline constexpr std::size_t single_byte_count = 6;

/// A bit for each index into `misreadings`.
using Suspects = std::uint32_t;

/// Those that leave any of `signs`.
[[nodiscard]] Suspects suspects_for(Signs signs) noexcept;

/// The byte that a single-byte encoding shows as a character. It also knows how other decoders show a byte: a C1
/// control for 80 to 9F in windows-1252, and the Latin-1 character for any that is undefined.
class ByteMap {
 public:
  explicit ByteMap(Encoding encoding);

  /// Writes well-formed `text` to `out`, which must be as large, and returns the size. A character that the encoding
  /// lacks, or that lies beyond `limit`, becomes a byte that UTF-8 lacks.
  std::size_t write(std::string_view text, char* out) const noexcept;

  /// 0 for ASCII, and for a character that the encoding lacks.
  [[nodiscard]] std::uint8_t operator[](char32_t character) const noexcept {
    return character < limit ? bytes_[character] : character < 0xF8FF ? 0 : high_byte(character);
  }

  static constexpr char32_t limit = 0x2600;

 private:
  [[nodiscard]] std::uint8_t high_byte(char32_t character) const noexcept;

  std::array<std::uint8_t, limit> bytes_{};
  std::array<std::uint8_t, limit + 1> written_{};
  bool is_mac_;
};

/// For the `read_as` of any misreading but those of `utf8_as_double_byte`.
[[nodiscard]] const ByteMap& byte_map(Encoding encoding);

}  // namespace charsift::repair
