#include "text/unicode/properties.hpp"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "base/utf8.hpp"
#include "text/unicode/icu.hpp"

namespace charsift::unicode {
namespace {

// Raised and lowered forms mean something of their own. So do the other scripts' compounds, such as Thai `ำ`.
bool is_letter_variant(UChar32 code_point, std::uint32_t category, UScriptCode script) {
  if ((category & (U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) == 0) return false;
  const auto type = u_getIntPropertyValue(code_point, UCHAR_DECOMPOSITION_TYPE);
  if (type == U_DT_COMPAT) return script == USCRIPT_LATIN || code_point >= 0xFB00;
  return type != U_DT_NONE && type != U_DT_CANONICAL && type != U_DT_SUPER && type != U_DT_SUB;
}

}  // namespace

Properties properties(char32_t character) {
  const auto code_point = static_cast<UChar32>(character);
  const std::uint32_t category = U_GET_GC_MASK(code_point);
  UErrorCode error = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(code_point, &error);
  require(error, "scripts");
  return {.script = uscript_getName(script),
          .mark = (category & U_GC_M_MASK) != 0,
          .ignorable = (category & (U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0 ||
                       u_hasBinaryProperty(code_point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0,
          .bidi_control = u_hasBinaryProperty(code_point, UCHAR_BIDI_CONTROL) != 0,
          .private_use = (category & U_GC_CO_MASK) != 0,
          .noncharacter = u_hasBinaryProperty(code_point, UCHAR_NONCHARACTER_CODE_POINT) != 0,
          .space = (category & U_GC_ZS_MASK) != 0,
          .letter_variant = is_letter_variant(code_point, category, script)};
}

std::string character_name(char32_t character) {
  // Controls have only aliases, which ICU leaves out. These three are in nearly every text.
  if (character == '\t') return "CHARACTER TABULATION";
  if (character == '\n') return "LINE FEED";
  if (character == '\r') return "CARRIAGE RETURN";
  char name[256];
  UErrorCode error = U_ZERO_ERROR;
  const auto size = u_charName(static_cast<UChar32>(character), U_EXTENDED_CHAR_NAME, name, sizeof name, &error);
  require(error, "character names");
  return {name, static_cast<std::size_t>(size)};
}

std::string simple_uppercase(std::string_view text) {
  std::string upper;
  while (!text.empty()) {
    const auto [character, size] = first_character(text);
    if (character < 0) upper += text.substr(0, size);
    if (character >= 0) append_utf8(upper, static_cast<char32_t>(u_toupper(character)));
    text.remove_prefix(size);
  }
  return upper;
}

}  // namespace charsift::unicode
