#include "jobs/mapping/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/utf8.hpp"
#include "charsift/normalize.hpp"
#include "text/escape/lenient.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::mapping {
namespace {

constexpr auto none = std::string_view::npos;

bool is_control(char32_t character) { return character < 0x20 || in_range(character, 0x7F, 0x9F); }

// What a spreadsheet makes of `1/2`, `-x` or `(1)`: a date, an error or a number, in some language.
bool may_be_converted(std::string_view cell) {
  const bool error = (cell.starts_with('#') && cell.size() > 2) || cell.starts_with("Err:");
  const bool formula = cell.size() > 1 && cell.starts_with('=');
  const bool guarded = cell.size() > 1 && cell.starts_with('\'');
  const bool numeric =
      std::ranges::any_of(cell, is_digit) && cell.find_first_of("-/.,:+ ") != none && cell.find('&') == none;
  return error || formula || guarded || numeric;
}

std::string_view unwrap(std::string_view cell) {
  if (cell.starts_with('{') != cell.ends_with('}')) {
    throw RowError(
        fmt::format("the replacement {} has only one of its braces; if it holds the separator, it needs quotes", cell));
  }
  if (cell.starts_with('{')) return cell.substr(1, cell.size() - 2);
  if (may_be_converted(cell)) {
    throw RowError(
        fmt::format("the replacement {} may be a spreadsheet's date, number or formula; "
                    "write what you mean in braces, as in {{1/2}}",
                    cell));
  }
  return cell;
}

void take_reference(std::string_view& rest, std::u32string& replacement) {
  const escaping::Reference reference = escaping::read_leniently(rest, Context::xhtml);
  const std::string_view spelt = rest.substr(0, reference.size);
  rest.remove_prefix(reference.size);
  if (reference.spelling == escaping::Spelling::none) {
    replacement += '&';
    return;
  }
  if (!reference.resolved) throw RowError(fmt::format("{} is no reference that HTML knows, with its semicolon", spelt));
  if (reference.spelling != escaping::Spelling::named && !escaping::is_xml_character(reference.number)) {
    throw RowError(fmt::format("XML does not allow {}", spelt));
  }
  replacement += reference.first;
  if (reference.second != 0) replacement += reference.second;
}

}  // namespace

std::string_view trim_cell(std::string_view cell) noexcept {
  constexpr std::string_view no_break_space = "\u00A0";
  while (take_prefix(cell = trim(cell), no_break_space) || cell.ends_with(no_break_space)) {
    if (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  }
  return cell;
}

std::string code_point_cell(char32_t character) {
  return fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
}

char32_t read_code_point(std::string_view cell) {
  // Bare digits could be decimal, or what is left of a number such as 1E10.
  const bool marked = starts_with_any_case(cell, "U+") || starts_with_any_case(cell, "0x");
  const std::string_view digits = marked ? cell.substr(2) : "";
  char32_t character = 0;
  for (const char digit : digits) character = character * 16 + hex_value(digit);
  if (digits.empty() || digits.size() > 6 || !std::ranges::all_of(digits, is_hex_digit) ||
      !is_scalar_value(character)) {
    throw RowError(
        fmt::format("\"{}\" is not a code point such as U+2019; a row that starts with # is a comment", cell));
  }
  return character;
}

std::string character_cell(char32_t character) {
  const unicode::Properties properties = unicode::properties(character);
  std::string text;
  if (!is_control(character) && !properties.ignorable && !properties.noncharacter) append_utf8(text, character);
  return text;
}

std::string replacement_cell(std::u32string_view replacement) {
  std::string cell = "{";
  for (const char32_t character : replacement) {
    // `{=…}` is how an array formula is shown, and `?` is what a legacy encoding leaves of any character.
    const bool misleads = character == '&' || character == '?' || (character == '=' && cell.size() == 1);
    if (is_ascii(character) && !is_control(character) && !misleads) {
      cell += static_cast<char>(character);
    } else {
      cell += fmt::format("&#{};", static_cast<std::uint32_t>(character));
    }
  }
  return cell + '}';
}

std::optional<std::u32string> read_replacement(std::string_view cell, const Repertoire& repertoire) {
  if (cell.empty()) return std::nullopt;
  const std::string text = normalize(unwrap(cell), Form::nfc);
  std::u32string replacement;
  for (std::string_view rest = text; !rest.empty();) {
    if (rest[0] == '&') {
      take_reference(rest, replacement);
      continue;
    }
    const char32_t character = take_code_point(rest);
    if (is_control(character) || !escaping::is_xml_character(character)) {
      throw RowError(fmt::format("the replacement holds the control {}; a line break is written &#10;",
                                 code_point_cell(character)));
    }
    // Most often the spreadsheet's autocorrection has curled a quote.
    if (!repertoire.holds(character)) {
      throw RowError(fmt::format("the replacement holds {} {}, which {} lacks; to send it anyway, write &#{};",
                                 code_point_cell(character), unicode::character_name(character),
                                 name(repertoire.encoding()), static_cast<std::uint32_t>(character)));
    }
    replacement += character;
  }
  return replacement;
}

}  // namespace charsift::mapping
