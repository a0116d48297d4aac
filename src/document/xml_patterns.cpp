#include "document/xml_patterns.hpp"

#include <utility>

#include "base/families.hpp"
#include "syntax/declarations.hpp"

namespace charsift::loading {

std::string ebcdic_to_ascii(std::string_view bytes) {
  // Runs of characters by their first byte. The Turkish page alone has its double quote at FC.
  constexpr std::pair<unsigned char, std::string_view> runs[] = {
      {0x4B, ".<"},        {0x60, "-"},         {0x6D, "_>?"},        {0x7D, "'=\""},
      {0x81, "abcdefghi"}, {0x91, "jklmnopqr"}, {0xA2, "stuvwxyz"},   {0xC1, "ABCDEFGHI"},
      {0xD1, "JKLMNOPQR"}, {0xE2, "STUVWXYZ"},  {0xF0, "0123456789"}, {0xFC, "\""},
  };
  std::string table(256, ' ');
  for (const auto& [first, characters] : runs) table.replace(first, characters.size(), characters);
  std::string text;
  for (const unsigned char byte : bytes) text += table[byte];
  return text;
}

// https://www.w3.org/TR/xml/#sec-guessing-no-ext-info
std::optional<Encoding> encoding_from_xml_pattern(std::string_view head, std::optional<DocumentType> type) {
  using namespace std::string_view_literals;
  const bool html = type == DocumentType::html;
  if (type && !html && type != DocumentType::xml) return std::nullopt;
  if (head.starts_with(html ? "<\0?\0x\0"sv : "<\0?\0"sv)) return Encoding::utf_16le;
  if (head.starts_with(html ? "\0<\0?\0x"sv : "\0<\0?"sv)) return Encoding::utf_16be;
  if (html) return std::nullopt;
  if (head.starts_with(type ? "<\0\0\0"sv : "<\0\0\0?\0\0\0"sv)) return Encoding::utf_32le;
  if (head.starts_with(type ? "\0\0\0<"sv : "\0\0\0<\0\0\0?"sv)) return Encoding::utf_32be;
  if (!head.starts_with("\x4C\x6F\xA7\x94\x93")) return std::nullopt;
  const std::string declaration = ebcdic_to_ascii(head);
  const auto named = encoding_for_name(markup::xml_declaration_label(declaration).value_or(""));
  return named && is_ebcdic(*named) ? *named : Encoding::ibm037;
}

}  // namespace charsift::loading
