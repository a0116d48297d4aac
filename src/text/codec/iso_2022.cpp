#include "text/codec/iso_2022.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/tables/indexes.hpp"
#include "text/codec/jis.hpp"

namespace charsift::codec {

// In slots 1 to 3, `ascii` means that the slot is empty.
// clang-format off
enum class Iso2022::Set : std::uint8_t {
  ascii, roman, katakana, latin1, greek,
  jis_c_6226, jis_x_0208, jis_x_0212, jis_x_0213_1, jis_x_0213_2004, jis_x_0213_2, gb2312, ks_x_1001,
  shifted_ks_x_1001, shifted_gb2312, iso_ir_165, cns_1, cns_2, cns_3, cns_4, cns_5, cns_6, cns_7,
};
// clang-format on

namespace {

using Set = Iso2022::Set;
using index::PackedTable;

constexpr char escape = '\x1B', shift_out = '\x0E', shift_in = '\x0F';

struct SetDefinition {
  std::string_view designation;  // What follows ESC.
  std::uint8_t slot = 0;
  // For a set of pairs: the table that has it, and the bytes that come before a pair there.
  PackedTable table{};
  std::uint16_t prefix = 0;
};

// In the order of the enumeration.
constexpr SetDefinition set_definitions[] = {
    {"(B"},
    {"(J"},
    {"(I"},
    {".A", 2},
    {".F", 2},
    {"$@", 0, PackedTable::jis},
    {"$B", 0, PackedTable::jis},
    {"$(D", 0, PackedTable::jis, 0x8F},
    {"$(O", 0, PackedTable::euc_jisx0213},
    {"$(Q", 0, PackedTable::euc_jisx0213},
    {"$(P", 0, PackedTable::euc_jisx0213, 0x8F},
    {"$A", 0, PackedTable::gb2312},
    {"$(C", 0, PackedTable::ks_x_1001},
    {"$)C", 1, PackedTable::ks_x_1001},
    {"$)A", 1, PackedTable::gb2312},
    {"$)E", 1, PackedTable::iso_ir_165},
    {"$)G", 1, PackedTable::euc_tw},
    {"$*H", 2, PackedTable::euc_tw, 0x8EA2},
    {"$+I", 3, PackedTable::euc_tw, 0x8EA3},
    {"$+J", 3, PackedTable::euc_tw, 0x8EA4},
    {"$+K", 3, PackedTable::euc_tw, 0x8EA5},
    {"$+L", 3, PackedTable::euc_tw, 0x8EA6},
    {"$+M", 3, PackedTable::euc_tw, 0x8EA7},
};

const SetDefinition& definition(Set set) noexcept { return set_definitions[static_cast<std::size_t>(set)]; }
bool has_pairs(Set set) noexcept { return set >= Set::jis_c_6226; }

// Python writes GB 2312 with the long form of its designation, which ISO 2022 allows for these three.
std::string_view short_form(std::string_view after_escape) noexcept {
  if (after_escape.starts_with("$(@")) return "$@";
  if (after_escape.starts_with("$(A")) return "$A";
  return after_escape.starts_with("$(B") ? "$B" : "";
}

std::span<const Set> sets_of(Encoding encoding) noexcept {
  using enum Set;
  static constexpr Set kr[] = {ascii, shifted_ks_x_1001};
  static constexpr Set cn[] = {ascii, shifted_gb2312, cns_1, cns_2};
  static constexpr Set cn_ext[] = {ascii, shifted_gb2312, cns_1, cns_2, iso_ir_165, cns_3, cns_4, cns_5, cns_6, cns_7};
  static constexpr Set jp_1[] = {ascii, roman, jis_x_0208, jis_x_0212, jis_c_6226};
  static constexpr Set jp_ext[] = {ascii, roman, jis_x_0208, jis_x_0212, katakana, jis_c_6226};
  static constexpr Set jp_2[] = {ascii,     roman,  jis_x_0208, jis_x_0212, gb2312,
                                 ks_x_1001, latin1, greek,      katakana,   jis_c_6226};
  static constexpr Set jp_3[] = {ascii,        roman,           katakana,     jis_x_0208,
                                 jis_x_0213_1, jis_x_0213_2004, jis_x_0213_2, jis_c_6226};
  switch (encoding) {
    case Encoding::iso_2022_kr:
      return kr;
    case Encoding::iso_2022_cn:
      return cn;
    case Encoding::iso_2022_cn_ext:
      return cn_ext;
    case Encoding::iso_2022_jp_1:
      return jp_1;
    case Encoding::iso_2022_jp_ext:
      return jp_ext;
    case Encoding::iso_2022_jp_2:
      return jp_2;
    default:
      return jp_3;
  }
}

// In a set of single bytes other than ASCII; 0 for none.
char32_t character_in(Set set, std::uint8_t byte) noexcept {
  if (set == Set::roman)
    return !in_range(byte, 0x21, 0x7E) ? 0 : byte == '\\' ? jis::yen : byte == '~' ? jis::overline : byte;
  if (set == Set::katakana) return in_range(byte, 0x21, 0x5F) ? jis::first_halfwidth + byte - 0x21 : 0;
  if (!in_range(byte, 0x20, 0x7F)) return 0;
  return index::single_byte(set == Set::greek ? Encoding::iso_8859_7 : Encoding::iso_8859_1)[byte];
}

CodeReader::Match match_pair(Set set, std::uint32_t pair, std::size_t position) noexcept {
  const std::uint16_t prefix = definition(set).prefix;
  const char code[] = {static_cast<char>(prefix >> 8), static_cast<char>(prefix), static_cast<char>(pair >> 8 | 0x80),
                       static_cast<char>(pair | 0x80)};
  const std::size_t unused = prefix == 0 ? 2 : prefix < 0x100 ? 1 : 0;
  return CodeReader::of(definition(set).table).match(std::string_view(code, 4).substr(unused), position);
}

// The ten characters that need the designation of 2004, by their codes in EUC.
bool was_added_in_2004(std::uint32_t code) noexcept {
  return code == 0xAEA1 || code == 0xAFFE || code == 0xCFD4 || code == 0xCFFE || code == 0xF4A7 || code >= 0xFEFA;
}

}  // namespace

Iso2022::Iso2022(Encoding encoding) noexcept : encoding_(encoding), sets_(sets_of(encoding)) {}

bool Iso2022::has(Set set) const noexcept { return std::ranges::find(sets_, set) != sets_.end(); }

Step Iso2022::decode(std::string_view bytes, bool at_end) noexcept {
  const std::uint8_t byte = byte_at(bytes, 0);
  if (byte == escape) return decode_escape(bytes, at_end);
  if (byte == shift_out || byte == shift_in) {
    if (has(Set::roman)) return Step::error(1);  // The Japanese encodings have no slot 1.
    // These have a usual set there, and excerpts of a text lack its designation.
    if (state.slots[1] == Set::ascii) state.slots[1] = sets_[1];
    state.shifted_out = byte == shift_out;
    return Step::skip(1);
  }
  if (!is_ascii(byte)) return Step::error(1);
  if (byte == '\n' || byte == '\r') state.shifted_out = false;
  const Set set = state.slots[state.shifted_out ? 1 : 0];
  return set == Set::ascii || !in_range(byte, 0x21, 0x7E) ? Step::emit(byte, 1) : decode_in(set, bytes, 0);
}

Step Iso2022::decode_escape(std::string_view bytes, bool at_end) noexcept {
  const std::string_view after = bytes.substr(1, 3);
  if (after.starts_with('N') || after.starts_with('O')) {
    const Set set = state.slots[after[0] == 'N' ? 2 : 3];
    return set == Set::ascii ? Step::error(2) : decode_in(set, bytes, 2);
  }
  bool unfinished = after == "$(";
  for (const Set set : sets_) {
    const auto& [designation, slot, table, prefix] = definition(set);
    const bool is_long_form = short_form(after) == designation;
    if (is_long_form || after.starts_with(designation)) {
      state.slots[slot] = set;
      return Step::skip(static_cast<std::uint8_t>(is_long_form ? 4 : 1 + designation.size()));
    }
    unfinished = unfinished || designation.starts_with(after);
  }
  return unfinished && !at_end ? Step::need_more() : Step::error(1);
}

Step Iso2022::decode_in(Set set, std::string_view bytes, std::uint8_t skipped) noexcept {
  std::uint8_t size = skipped;
  if (bytes.size() == size) return Step::need_more();
  if (!has_pairs(set)) {
    const char32_t character = character_in(set, byte_at(bytes, size++));
    return character != 0 ? Step::emit(character, size) : Step::error(std::max<std::uint8_t>(skipped, 1));
  }
  std::uint32_t pair = 0;
  for (; size < skipped + 2; ++size) {
    if (bytes.size() == size) return Step::need_more();
    if (!in_range(byte_at(bytes, size), 0x21, 0x7E)) return Step::error(size);
    pair = pair << 8 | byte_at(bytes, size);
  }
  const CodeReader::Match match = match_pair(set, pair, state.position);
  return match.size > 0 ? emit_next(match, size, state.position) : Step::error(size);
}

Encoded Iso2022::encode(char32_t code_point) noexcept {
  if (code_point == escape || code_point == shift_out || code_point == shift_in) return Encoded::unmappable();
  Encoded encoded;
  // The Korean set is announced once, before all text.
  if (encoding_ == Encoding::iso_2022_kr) designate(Set::shifted_ks_x_1001, encoded);
  if (has(Set::jis_x_0213_1) && !is_ascii(code_point)) {
    const State before = state;
    const auto write = [&](std::uint32_t code) { write_jis_x_0213(code, encoded); };
    if (!jis::is_halfwidth(code_point) &&
        state.held.add(code_point, CodeWriter::of(PackedTable::euc_jisx0213), write)) {
      return encoded;
    }
    state = before;
    encoded = {};
  }
  flush_held(encoded);
  for (const Set set : sets_) {
    if (!write_in(set, code_point, encoded)) continue;
    // Each line designates its own sets.
    if (code_point == '\n' && encoding_ != Encoding::iso_2022_kr) state.slots = {};
    return encoded;
  }
  return Encoded::unmappable();
}

Encoded Iso2022::finish() noexcept {
  Encoded encoded;
  flush_held(encoded);
  invoke(Set::ascii, encoded);
  return encoded;
}

bool Iso2022::write_in(Set set, char32_t code_point, Encoded& encoded) noexcept {
  std::optional<std::uint32_t> code;
  if (set == Set::ascii) {
    if (is_ascii(code_point)) code = code_point;
  } else if (has_pairs(set)) {
    code = CodeWriter::of(definition(set).table).code_of({&code_point, 1});
    if (code && (*code >> 16 != definition(set).prefix || (*code & 0xFFFF) < 0xA1A1)) code.reset();
  } else {
    for (std::uint8_t byte = 0x20; byte < 0x80 && !code; ++byte) {
      if (character_in(set, byte) == code_point) code = byte;
    }
  }
  if (code) write_code(set, *code, encoded);
  return code.has_value();
}

void Iso2022::write_code(Set set, std::uint32_t code, Encoded& encoded) noexcept {
  invoke(set, encoded);
  if (has_pairs(set)) encoded.add(code >> 8 & 0x7F);
  encoded.add(code & 0x7F);
}

// In the oldest set that has the code, which most readers know.
void Iso2022::write_jis_x_0213(std::uint32_t code, Encoded& encoded) noexcept {
  Set set = Set::jis_x_0213_1;
  if (code > 0xFFFF) {
    set = Set::jis_x_0213_2;
  } else if (match_pair(Set::jis_x_0208, code, 0).character == match_pair(set, code, 0).character) {
    set = Set::jis_x_0208;
  } else if (encoding_ == Encoding::iso_2022_jp_2004 || was_added_in_2004(code)) {
    set = Set::jis_x_0213_2004;
  }
  write_code(set, code, encoded);
}

void Iso2022::flush_held(Encoded& encoded) noexcept {
  if (state.held.empty()) return;
  state.held.flush(CodeWriter::of(PackedTable::euc_jisx0213),
                   [&](std::uint32_t code) { write_jis_x_0213(code, encoded); });
}

void Iso2022::designate(Set set, Encoded& encoded) noexcept {
  if (std::exchange(state.slots[definition(set).slot], set) != set)
    encoded.add("\x1B").add(definition(set).designation);
}

void Iso2022::invoke(Set set, Encoded& encoded) noexcept {
  const std::uint8_t slot = definition(set).slot;
  // glibc notices a new set in slot 1 only at the next SO.
  const bool replaces_shifted_set = slot == 1 && state.slots[1] != set;
  if ((slot == 0 || replaces_shifted_set) && std::exchange(state.shifted_out, false)) encoded.add(shift_in);
  designate(set, encoded);
  if (slot == 1 && !std::exchange(state.shifted_out, true)) encoded.add(shift_out);
  if (slot >= 2) encoded.add(slot == 2 ? "\x1BN" : "\x1BO");
}

}  // namespace charsift::codec
