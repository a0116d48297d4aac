#include "repair/misreadings.hpp"

#include "tables/indexes.hpp"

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
