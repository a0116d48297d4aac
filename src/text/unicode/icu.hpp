#pragma once

#include <unicode/unorm2.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>
#include <unicode/utypes.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "charsift/normalize.hpp"

// What this module's files share. Never include it from another module.
// They use only ICU's C interface, which links with a build of ICU from any compiler.
namespace charsift::unicode {

/// For calls that fail only when memory or ICU's data is missing.
inline void require(UErrorCode error, std::string_view what) {
  if (U_FAILURE(error)) throw std::runtime_error("ICU cannot provide " + std::string(what) + ": " + u_errorName(error));
}

/// One of ICU's shared normalizers. ICU's own locking is invisible to ThreadSanitizer, which does see that of a static.
template <Form form>
const UNormalizer2* normalizer() {
  static const auto* const instance = [] {
    UErrorCode error = U_ZERO_ERROR;
    const auto* made = form == Form::nfc    ? unorm2_getNFCInstance(&error)
                       : form == Form::nfd  ? unorm2_getNFDInstance(&error)
                       : form == Form::nfkc ? unorm2_getNFKCInstance(&error)
                                            : unorm2_getNFKDInstance(&error);
    require(error, "normalization data");
    return made;
  }();
  return instance;
}

inline std::u32string to_code_points(std::u16string_view text) {
  std::u32string characters;
  for (std::size_t at = 0; at < text.size();) {
    UChar32 character = 0;
    U16_NEXT(text, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro.
    characters += static_cast<char32_t>(character);
  }
  return characters;
}

/// `look_up` is `unorm2_getDecomposition` or `unorm2_getRawDecomposition`. Empty if the character has none.
inline std::u32string decomposition(decltype(&unorm2_getDecomposition) look_up, const UNormalizer2* normalizer,
                                    char32_t character) {
  char16_t parts[32];  // ICU's data holds at most 31 units for one character.
  UErrorCode error = U_ZERO_ERROR;
  const std::int32_t size = look_up(normalizer, static_cast<UChar32>(character), parts, 32, &error);
  require(error, "a decomposition");
  return to_code_points({parts, static_cast<std::size_t>(std::max(size, 0))});
}

struct Character {
  UChar32 code_point;  ///< Negative if the bytes are ill-formed.
  std::size_t size;
};

/// The start of non-empty `text`, which need not be well-formed.
inline Character first_character(std::string_view text) noexcept {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto length = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), 4));
  std::int32_t size = 0;
  UChar32 code_point = 0;
  U8_NEXT(bytes, size, length, code_point);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro.
  return {code_point, static_cast<std::size_t>(size)};
}

/// The size of the well-formed start of a character that `text` ends in; 0 if it ends in none.
inline std::size_t unfinished_size(std::string_view text) noexcept {
  text.remove_prefix(text.size() - std::min<std::size_t>(text.size(), 3));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  auto length = static_cast<std::int32_t>(text.size());
  U8_TRUNCATE_IF_INCOMPLETE(bytes, 0, length);
  return text.size() - static_cast<std::size_t>(length);
}

}  // namespace charsift::unicode
