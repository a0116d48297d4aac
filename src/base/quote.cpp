#include "base/quote.hpp"

#include "base/ascii.hpp"

namespace charsift {

std::string hex_bytes(std::string_view bytes, std::string_view separator) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text;
  for (const unsigned char byte : bytes) {
    if (!text.empty()) text += separator;
    text += {digits[byte >> 4], digits[byte & 0xF]};
  }
  return text;
}

std::string quote_bytes(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) {
    const bool printable = in_range(static_cast<unsigned char>(byte), 0x20, 0x7E) && byte != '"' && byte != '\\';
    text += printable ? std::string(1, byte) : "\\x" + hex_bytes({&byte, 1});
  }
  return text + '"';
}

}  // namespace charsift
