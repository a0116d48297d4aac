#pragma once

#include <string>
#include <string_view>

namespace charsift::unicode {

struct Properties {
  std::string_view script;  ///< Such as "Latin", "Han", "Common" and "Inherited".
  bool mark = false;        ///< It combines with the character before it.
  bool ignorable = false;   ///< It shows as nothing, or only as a line break, and is no C0 or C1 control.
  bool bidi_control = false;
  bool private_use = false;
  bool noncharacter = false;
  bool space = false;
  bool letter_variant = false;  ///< A compatibility form of plain letters or digits, such as `Ａ`, `ﬁ` or `𝐀`.
};

[[nodiscard]] Properties properties(char32_t character);

/// The standard's name, or a label such as `<control-0092>` for a character that has none.
[[nodiscard]] std::string character_name(char32_t character);

/// Each character's own capital, as file systems compare names. Bytes that are not UTF-8 stay.
[[nodiscard]] std::string simple_uppercase(std::string_view text);

}  // namespace charsift::unicode
