#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

// The multi-byte tables beyond the web. A code is its bytes as one number, the first byte highest.
//
// A table gives the text of successive codes from 0, as a list of numbers. A number has seven bits in each byte, the
// lowest first, and the top bit says that another byte follows. An odd number holds the difference between the next
// code's character and the one before. An even number holds a command and a count: skip codes, go on with ascending
// characters, copy from one of the web's indexes, give a code several characters, or prefer the last code.
namespace charsift::index {

enum class PackedTable : std::uint8_t {
  // Whole encodings, in the order of `Encoding`.
  ansi_x3_110,
  big5_hkscs,
  euc_jisx0213,
  euc_jp_ms,
  euc_tw,
  iso_6937,
  iso_6937_2,
  johab,
  shift_jisx0213,
  t_61,
  tscii,
  // Sets of 94 by 94 characters, with their codes in EUC. `jis` has JIS X 0208, JIS X 0212 and half-width katakana.
  gb2312,
  hz,
  iso_ir_165,
  jis,
  ks_x_1001,
};

struct PackedEntry {
  std::uint32_t code;
  std::u32string_view text;
  bool preferred;  ///< Whether this code is written although a lower one has the same text.
};

/// Calls `visit` for each code, in ascending order. A preferred code is visited a second time, as that.
void unpack(PackedTable table, const std::function<void(const PackedEntry&)>& visit);

}  // namespace charsift::index
