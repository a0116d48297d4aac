#pragma once

#include <string>
#include <string_view>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/model.hpp"

// Reading bytes in any candidate, including the DOS pages that `Decoder` lacks.
namespace charsift::detection {

/// Null for an encoding that is not single-byte, or not a candidate.
inline const index::SingleByte* table_of(Encoding encoding) noexcept {
  if (is_web_single_byte(encoding)) return &index::single_byte(encoding);
  for (std::size_t i = 0; i < std::size(model::dos_tables); ++i) {
    if (model::encodings[model::first_dos + i] == encoding) return &model::dos_tables[i];
  }
  return nullptr;
}

inline char32_t character_of(const index::SingleByte& table, std::uint8_t byte) noexcept {
  return is_ascii(byte) ? byte : table[byte - 0x80] != 0 ? table[byte - 0x80] : replacement_character;
}

inline std::string text_of(std::string_view bytes, Encoding encoding) {
  if (!is_beyond_web(encoding)) return decode(bytes, encoding, {.bom = Bom::strip}).text;
  const index::SingleByte& table = *table_of(encoding);
  std::string text;
  for (const char byte : bytes) append_utf8(text, character_of(table, static_cast<std::uint8_t>(byte)));
  return text;
}

}  // namespace charsift::detection
