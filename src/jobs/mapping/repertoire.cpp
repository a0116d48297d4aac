#include "jobs/mapping/repertoire.hpp"

#include <string_view>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "text/unicode/properties.hpp"
#include "text/unicode/transliterate.hpp"

namespace charsift::mapping {
namespace {

bool is_among(char32_t character, std::u32string_view set) { return set.find(character) != std::u32string_view::npos; }

}  // namespace

bool Repertoire::holds(char32_t character) const {
  if (character < 0xA0) return is_ascii(character) || encoding_ == Encoding::utf_8 || is_wide(encoding_);
  return can_encode(encoding_, character);
}

std::optional<std::u32string> Repertoire::suggest(char32_t character) const {
  if (is_among(character, U"•‣◦▪●■○")) return U"•";
  // These only steer line breaks. The other invisible ones join emoji, shape letters or order text, so they stay.
  if (is_among(character, U"\u00AD\u200B\u2060\uFEFF")) return U"";
  if (is_among(character, U"\u2028\u2029")) return U"\n";
  // 10⁴ is not 104.
  if (is_among(character, U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")) return std::nullopt;

  const unicode::Properties properties = unicode::properties(character);
  const bool control = character < 0xA0;
  const bool east_asian = in_range(character, 0x3001, 0x33FF) || in_range(character, 0xFF61, 0xFFDC);
  if (control || east_asian || properties.ignorable || properties.mark) return std::nullopt;
  if (properties.script != "Latin" && properties.script != "Common") return std::nullopt;

  const auto spelling = unicode::approximate(character, [this](char32_t other) { return holds(other); });
  if (!spelling || spelling->empty()) return std::nullopt;
  std::u32string characters;
  for (std::string_view rest = *spelling; !rest.empty();) characters += take_code_point(rest);
  return characters;
}

}  // namespace charsift::mapping
