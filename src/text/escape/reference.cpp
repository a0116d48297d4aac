#include "text/escape/reference.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/escape/names.hpp"

namespace charsift::escaping {
namespace {

using enum ReferenceError;

constexpr bool is_xml_name_byte(char c) noexcept {
  return is_alnum(c) || c == '_' || c == ':' || c == '-' || c == '.' || !is_ascii(static_cast<std::uint8_t>(c));
}

constexpr bool is_predefined(std::string_view name) noexcept {
  return name == "amp;" || name == "lt;" || name == "gt;" || name == "quot;" || name == "apos;";
}

constexpr ReferenceError judge_number(char32_t number) noexcept {
  if (number == 0) return null;
  if (number > 0x10FFFF) return out_of_range;
  if (is_surrogate(number)) return surrogate;
  if (in_range(number, 0xFDD0, 0xFDEF) || (number & 0xFFFE) == 0xFFFE) return noncharacter;
  const bool is_control = number < 0x20 || in_range(number, 0x7F, 0x9F);
  return is_control && number != '\t' && number != '\n' && number != '\f' ? control : none;
}

// https://html.spec.whatwg.org/multipage/parsing.html#numeric-character-reference-end-state
char32_t html_character(char32_t number) noexcept {
  if (number == 0 || !is_scalar_value(number)) return replacement_character;
  if (!in_range(number, 0x80, 0x9F)) return number;
  const auto byte = static_cast<char>(number);
  char16_t units[Stage::min_output] = {};
  (void)Decoder(Encoding::windows_1252, {.bom = Bom::keep}).run({&byte, 1}, units, true);
  return units[0];
}

Reference read_numeric(std::string_view text, bool xml, bool at_end) noexcept {
  const bool hex = text.size() > 2 && to_lower(text[2]) == 'x';
  const unsigned base = hex ? 16 : 10;
  const std::size_t digits = hex ? 3 : 2;
  Reference reference{.size = digits, .spelling = hex ? Spelling::hex : Spelling::decimal};
  for (; reference.size < text.size() && hex_value(text[reference.size]) < base; ++reference.size) {
    reference.number = std::min<char32_t>(reference.number * base + hex_value(text[reference.size]), 0x110000);
  }
  reference.unfinished = reference.size == text.size() && !at_end;
  if (reference.size == digits) {
    reference.error = no_digits;
    return reference;
  }
  reference.missing_semicolon = !text.substr(reference.size).starts_with(';');
  if (!reference.missing_semicolon) ++reference.size;
  reference.error = judge_number(reference.number);
  reference.first = xml ? reference.number : html_character(reference.number);
  if (xml && is_xml_character(reference.number)) reference.error = none;
  if (xml && reference.number == '\f') reference.error = control;
  if (xml && text[2] == 'X') reference.error = upper_case_x;
  reference.resolved = !xml || (reference.error == none && !reference.missing_semicolon);
  return reference;
}

Reference resolve(const HtmlName& entry, std::size_t name_size) noexcept {
  return {.size = 1 + name_size,
          .resolved = true,
          .first = entry.first,
          .second = entry.second,
          .spelling = Spelling::named};
}

// https://html.spec.whatwg.org/multipage/parsing.html#named-character-reference-state
Reference read_named(std::string_view text, Context context, bool at_end) noexcept {
  const bool xml = is_xml(context);
  const std::string_view rest = text.substr(1, max_name_size + 1);
  const std::size_t size = std::ranges::find_if_not(rest, xml ? is_xml_name_byte : is_alnum) - rest.begin();
  if (size == rest.size() && size <= max_name_size && !at_end) return {.unfinished = true};
  const bool closed = size > 0 && rest.substr(size).starts_with(';');

  if (closed) {
    const std::string_view name = rest.substr(0, size + 1);
    const bool allowed = !xml || context == Context::xhtml || is_predefined(name);
    if (const HtmlName* entry = allowed ? find_html_name(name) : nullptr) return resolve(*entry, name.size());
  }
  constexpr std::size_t longest_legacy_name = 6;
  for (std::size_t prefix = std::min(size, longest_legacy_name); !xml && prefix >= 2; --prefix) {
    const HtmlName* entry = find_html_name(rest.substr(0, prefix));
    if (entry == nullptr) continue;
    if (context != Context::text && (prefix < size || rest.substr(prefix).starts_with('='))) return {};
    Reference reference = resolve(*entry, prefix);
    reference.missing_semicolon = true;
    return reference;
  }
  if (closed) return {.size = size + 2, .spelling = Spelling::named, .error = unknown_name};
  return {.error = xml ? bare_ampersand : none};
}

}  // namespace

Reference read_reference(std::string_view text, Context context, bool at_end) noexcept {
  return text.starts_with("&#") ? read_numeric(text, is_xml(context), at_end) : read_named(text, context, at_end);
}

std::string describe_xml_error(const Reference& reference, std::string_view text) {
  const std::string_view spelt = valid_utf8_prefix(text.substr(0, std::min<std::size_t>(reference.size, 64)));
  const auto number = static_cast<std::uint32_t>(reference.number);
  switch (reference.error) {
    case bare_ampersand:
      return "& starts no reference that ends in a semicolon; write &amp; for the character itself";
    case unknown_name:
      return fmt::format(
          "the entity {} is not defined{}", spelt,
          find_html_name(spelt.substr(1)) != nullptr ? " in XML; the context xhtml has HTML's names" : "");
    case no_digits:
      return fmt::format("{} has no digits", spelt);
    case upper_case_x:
      return "XML needs a lower-case x in &#X";
    case out_of_range:
      return "the reference is above U+10FFFF, the last code point";
    case none:
      return fmt::format("the reference to U+{:04X} lacks its semicolon", number);
    default:
      return fmt::format("XML allows no reference to U+{:04X}", number);
  }
}

std::size_t write_numeric(char32_t character, bool hex, char* out) {
  const auto number = static_cast<std::uint32_t>(character);
  const char* end =
      hex ? fmt::format_to(out, FMT_COMPILE("&#x{:X};"), number) : fmt::format_to(out, FMT_COMPILE("&#{};"), number);
  return end - out;
}

std::string write_reference(char32_t character, Context context, ReferenceStyle style) {
  const bool xml = is_xml(context);
  if (xml ? !is_xml_character(character) : html_character(character) != character) return {};
  const bool has_names = !xml || context == Context::xhtml;
  const bool markup = character == '&' || character == '<' || character == '>' || character == '"';
  // Names such as `&Tab;` and `&equals;` are new, and the numbers of these characters are well known.
  const bool named = character == '\'' ? xml || style == ReferenceStyle::named
                                       : has_names && style == ReferenceStyle::named && !is_ascii(character);
  const std::string_view name = markup || named ? preferred_html_name(character, xml && character != '\'') : "";
  if (!name.empty()) return std::string(1, '&').append(name);
  char spelt[max_numeric_size];
  return {spelt, write_numeric(character, style == ReferenceStyle::hex, spelt)};
}

}  // namespace charsift::escaping
