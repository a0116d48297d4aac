#include "text/repair/misreadings.hpp"

#include <algorithm>

#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"

namespace charsift::repair {
namespace {

// The web has no index for it.
constexpr std::u16string_view ibm437 =
    u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
    u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";

template <Encoding encoding>
const ByteMap& built_once() {
  static const ByteMap map(encoding);
  return map;
}

}  // namespace

Suspects suspects_for(Signs signs) noexcept {
  Suspects suspects = 0;
  for (std::size_t i = 0; i < misreading_count; ++i) suspects |= (misreadings[i].signs & signs) != 0 ? 1U << i : 0;
  return suspects;
}

ByteMap::ByteMap(Encoding encoding) : is_mac_(encoding == Encoding::macintosh) {
  for (std::size_t i = 0; i < 128; ++i) {
    const auto byte = static_cast<std::uint8_t>(0x80 + i);
    const char16_t shown = encoding == Encoding::ibm437 ? ibm437[i] : index::single_byte(encoding)[i];
    if (shown < limit) bytes_[shown == 0 ? byte : shown] = byte;
    if (encoding == Encoding::windows_1252) bytes_[byte] = byte;
  }
  // Older tables differ in these.
  if (is_mac_) {
    bytes_[U'¤'] = 0xDB;
    bytes_[U'\u2126'] = 0xBD;
  } else if (encoding == Encoding::ibm437) {
    bytes_[U'\u03BC'] = 0xE6;
  }
  for (char32_t c = 0; c <= limit; ++c) {
    written_[c] = is_ascii(c) ? static_cast<std::uint8_t>(c) : c < limit && bytes_[c] != 0 ? bytes_[c] : 0xFF;
  }
}

std::size_t ByteMap::write(std::string_view text, char* out) const noexcept {
  // Garbled text mixes sizes at random, so this does not branch on them: each byte writes what is known so far.
  static constexpr auto value_bits = std::to_array<std::uint8_t>(
      {0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x3F, 0x3F, 0x3F, 0x3F, 0x1F, 0x1F, 0x0F, 0x07});
  std::size_t size = 0;
  std::uint32_t character = 0;
  for (const char raw : text) {
    const auto byte = static_cast<std::uint8_t>(raw);
    const std::uint32_t starts = is_utf8_trail(raw) ? 0 : 1;
    character = (character << 6 & (starts - 1)) | (byte & value_bits[byte >> 4]);
    size += starts;
    out[size - 1] = static_cast<char>(written_[std::min<std::uint32_t>(character, limit)]);
  }
  return size;
}

std::uint8_t ByteMap::high_byte(char32_t character) const noexcept {
  if (!is_mac_) return 0;
  return character == U'\uF8FF' ? 0xF0 : character == U'ﬁ' ? 0xDE : character == U'ﬂ' ? 0xDF : 0;
}

const ByteMap& byte_map(Encoding encoding) {
  switch (encoding) {
    case Encoding::windows_1250:
      return built_once<Encoding::windows_1250>();
    case Encoding::windows_1251:
      return built_once<Encoding::windows_1251>();
    case Encoding::windows_1257:
      return built_once<Encoding::windows_1257>();
    case Encoding::macintosh:
      return built_once<Encoding::macintosh>();
    case Encoding::ibm437:
      return built_once<Encoding::ibm437>();
    case Encoding::koi8_r:
      return built_once<Encoding::koi8_r>();
    default:
      return built_once<Encoding::windows_1252>();
  }
}

}  // namespace charsift::repair
