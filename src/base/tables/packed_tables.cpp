#include "base/tables/packed_tables.hpp"

#include <cstddef>
#include <span>
#include <string>

#include "base/tables/indexes.hpp"

namespace charsift::index {
namespace {

constexpr std::uint8_t packed_ansi_x3_110[] = {
#include "base/tables/packed_ansi_x3_110.inc"
};
constexpr std::uint8_t packed_big5_hkscs[] = {
#include "base/tables/packed_big5_hkscs.inc"
};
constexpr std::uint8_t packed_euc_jisx0213[] = {
#include "base/tables/packed_euc_jisx0213.inc"
};
constexpr std::uint8_t packed_euc_jp_ms[] = {
#include "base/tables/packed_euc_jp_ms.inc"
};
constexpr std::uint8_t packed_euc_tw[] = {
#include "base/tables/packed_euc_tw.inc"
};
constexpr std::uint8_t packed_iso_6937[] = {
#include "base/tables/packed_iso_6937.inc"
};
constexpr std::uint8_t packed_iso_6937_2[] = {
#include "base/tables/packed_iso_6937_2.inc"
};
constexpr std::uint8_t packed_johab[] = {
#include "base/tables/packed_johab.inc"
};
constexpr std::uint8_t packed_shift_jisx0213[] = {
#include "base/tables/packed_shift_jisx0213.inc"
};
constexpr std::uint8_t packed_t_61[] = {
#include "base/tables/packed_t_61.inc"
};
constexpr std::uint8_t packed_tscii[] = {
#include "base/tables/packed_tscii.inc"
};
constexpr std::uint8_t packed_gb2312[] = {
#include "base/tables/packed_gb2312.inc"
};
constexpr std::uint8_t packed_hz[] = {
#include "base/tables/packed_hz.inc"
};
constexpr std::uint8_t packed_iso_ir_165[] = {
#include "base/tables/packed_iso_ir_165.inc"
};
constexpr std::uint8_t packed_jis[] = {
#include "base/tables/packed_jis.inc"
};
constexpr std::uint8_t packed_ks_x_1001[] = {
#include "base/tables/packed_ks_x_1001.inc"
};

// In the order of the enumeration.
constexpr std::span<const std::uint8_t> packed_tables[] = {
    packed_ansi_x3_110, packed_big5_hkscs, packed_euc_jisx0213, packed_euc_jp_ms,      packed_euc_tw,
    packed_iso_6937,    packed_iso_6937_2, packed_johab,        packed_shift_jisx0213, packed_t_61,
    packed_tscii,       packed_gb2312,     packed_hz,           packed_iso_ir_165,     packed_jis,
    packed_ks_x_1001,
};

enum class Command : std::uint8_t { skip, ascend, copy, sequence, prefer };

std::uint64_t take_number(std::span<const std::uint8_t>& bytes) noexcept {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint8_t byte = bytes.front();
    bytes = bytes.subspan(1);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

// The three low bits of `place` choose the index, and the others are a pointer.
char32_t copied_character(std::uint64_t place, std::uint32_t offset) noexcept {
  const auto pointer = static_cast<std::size_t>(place >> 3) + offset;
  const char16_t* const narrow_indexes[] = {euc_kr.data(), gb18030.data(), jis0208.data(), jis0212.data()};
  return (place & 7) == 0 ? big5[pointer] : narrow_indexes[(place & 7) - 1][pointer];
}

}  // namespace

void unpack(PackedTable table, const std::function<void(const PackedEntry&)>& visit) {
  std::span<const std::uint8_t> bytes = packed_tables[static_cast<std::size_t>(table)];
  std::uint32_t code = 0;
  char32_t character = 0;
  std::u32string sequence;
  std::u32string_view text;
  const auto add = [&](char32_t next) {
    character = next;
    text = {&character, 1};
    visit({code++, text, false});
  };
  while (!bytes.empty()) {
    const std::uint64_t number = take_number(bytes);
    if ((number & 1) != 0) {
      const auto distance = static_cast<char32_t>(number >> 2);
      add((number & 2) == 0 ? character + distance : character - distance - 1);
      continue;
    }
    const auto count = static_cast<std::uint32_t>(number >> 4);
    switch (static_cast<Command>(number >> 1 & 7)) {
      case Command::skip:
        code += count;
        break;
      case Command::ascend:
        for (std::uint32_t i = 0; i < count; ++i) add(character + 1);
        break;
      case Command::copy: {
        const std::uint64_t place = take_number(bytes);
        for (std::uint32_t i = 0; i < count; ++i) add(copied_character(place, i));
        break;
      }
      case Command::sequence:
        sequence.resize(count);
        for (char32_t& part : sequence) part = static_cast<char32_t>(take_number(bytes));
        text = sequence;
        visit({code++, text, false});
        break;
      case Command::prefer:
        visit({code - 1, text, true});
        break;
    }
  }
}

}  // namespace charsift::index
