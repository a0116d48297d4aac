#include "text/codec/code_page.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"
#include "text/codec/lazy_tables.hpp"
#include "text/codec/utf.hpp"

namespace charsift::codec {

struct CodePage::Tables {
  struct Slot {
    char16_t character;
    std::uint8_t byte;
    bool used;
  };

  std::array<char16_t, 256> characters;  // U+FFFD for a hole.
  std::array<Slot, 1024> bytes;          // A hash table, a quarter full at most.
  bool lower_half_is_ascii;              // Only then is the kernel's table used.
  simd::SingleByteTable kernel;

  /// The slot that holds `character`, or else the free one where it would be.
  [[nodiscard]] std::size_t slot_of(char32_t character) const noexcept {
    std::size_t slot = static_cast<std::uint32_t>(character * 0x9E3779B1U) >> 22;
    while (bytes[slot].used && bytes[slot].character != character) slot = (slot + 1) % bytes.size();
    return slot;
  }
};

namespace {

void fill_code_page(CodePage::Tables& tables, Encoding encoding) {
  tables.characters = index::code_points(encoding);
  tables.lower_half_is_ascii = true;
  for (unsigned value = 0; value < 256; ++value) {
    const auto byte = static_cast<std::uint8_t>(value);
    const char16_t character = tables.characters[byte];
    if (is_ascii(byte) && character != byte) tables.lower_half_is_ascii = false;
    if (character == replacement_character) continue;
    auto& slot = tables.bytes[tables.slot_of(character)];
    if (!slot.used || index::is_preferred_byte(encoding, byte)) slot = {character, byte, true};
  }
  // The kernel takes a high byte to be more than one byte of UTF-8. Some pages repeat ASCII's punctuation there.
  index::SingleByte upper_half = index::single_byte(encoding);
  std::ranges::replace_if(upper_half, [](char16_t character) { return character < 0x80; }, char16_t{0});
  tables.kernel.fill(upper_half);
}

using CodePages =
    LazyTables<CodePage::Tables, Encoding::ibm437, static_cast<Encoding>(encoding_count - 1), fill_code_page>;

}  // namespace

CodePage::CodePage(Encoding encoding, EbcdicNewline newline) noexcept
    : tables_(&CodePages()[encoding]), swaps_newline_(newline == EbcdicNewline::lf && is_ebcdic(encoding)) {}

Step CodePage::decode(std::string_view bytes, bool /*at_end*/) const noexcept {
  const char32_t character = tables_->characters[swap_newline(byte_at(bytes, 0))];
  return character == replacement_character ? Step::error(1) : Step::emit(character, 1);
}

Encoded CodePage::encode(char32_t code_point) const noexcept {
  const Tables::Slot slot = tables_->bytes[tables_->slot_of(code_point)];
  return slot.used ? Encoded::of(swap_newline(slot.byte)) : Encoded::unmappable();
}

void CodePage::decode_run(simd::Form to, simd::Cursor& cursor) const noexcept {
  if (tables_->lower_half_is_ascii) return simd::decode_single_byte(tables_->kernel, to, cursor);
  // Copies, because a write through `char*` could otherwise change them, and they would be loaded for each byte.
  const CodePage page = *this;
  const char* in = cursor.in;
  char* out = cursor.out;
  for (const char* const end = in + std::min(cursor.left(), cursor.room() / 3); in != end; ++in) {
    const char16_t character = page.tables_->characters[page.swap_newline(static_cast<std::uint8_t>(*in))];
    if (character == replacement_character) break;
    if (to == simd::Form::utf8) {
      out += write_utf8(character, out);
    } else {
      std::memcpy(out, &character, sizeof character);  // The decoder asks only for the machine's byte order.
      out += sizeof character;
    }
  }
  cursor.in = in;
  cursor.out = out;
}

void CodePage::encode_run(simd::Cursor& cursor) const noexcept {
  const CodePage page = *this;
  std::string_view in(cursor.in, std::min(cursor.left(), cursor.room()));
  char* out = cursor.out;
  while (!in.empty()) {
    const Step step = Utf8::decode(in, false);
    if (step.kind != Step::Kind::emit) break;
    const Tables::Slot slot = page.tables_->bytes[page.tables_->slot_of(step.code_point)];
    if (!slot.used) break;
    *out++ = static_cast<char>(page.swap_newline(slot.byte));
    in.remove_prefix(step.size);
  }
  cursor.in = in.data();
  cursor.out = out;
}

}  // namespace charsift::codec
