#pragma once

#include <unicode/utf8.h>
#include <unicode/utypes.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

// What this module's files share. Never include it from another module.
namespace charsift::unicode {

/// For calls that fail only when memory or ICU's data is missing.
inline void require(UErrorCode error, std::string_view what) {
  if (U_FAILURE(error)) throw std::runtime_error("ICU cannot provide " + std::string(what) + ": " + u_errorName(error));
}

/// One of ICU's shared normalizers. ICU's own locking is invisible to ThreadSanitizer, which does see that of a static.
template <auto get_instance>
const auto& normalizer() {
  static const auto* const instance = [] {
    UErrorCode error = U_ZERO_ERROR;
    const auto* made = get_instance(error);
    require(error, "normalization data");
    return made;
  }();
  return *instance;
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
