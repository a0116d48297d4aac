#pragma once

#include <string>
#include <string_view>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/codec/handlers.hpp"
#include "text/codec/multi_byte.hpp"

// Reading bytes in any candidate.
namespace charsift::detection {

/// Null for an encoding that is not single-byte.
inline const index::SingleByte* table_of(Encoding encoding) noexcept {
  return is_single_byte(encoding) ? &index::single_byte(encoding) : nullptr;
}

inline char32_t character_of(const index::SingleByte& table, std::uint8_t byte) noexcept {
  return is_ascii(byte) ? byte : table[byte - 0x80] != 0 ? table[byte - 0x80] : replacement_character;
}

/// Calls `action` with the handler of a multi-byte encoding.
template <typename Action>
decltype(auto) with_multi_byte_handler(Encoding encoding, Action action) {
  return is_beyond_web(encoding) ? action(codec::MultiByte(encoding)) : codec::with_handler(encoding, 0, action);
}

inline std::string text_of(std::string_view bytes, Encoding encoding) {
  return decode(bytes, encoding, {.bom = Bom::strip}).text;
}

}  // namespace charsift::detection
