#pragma once

#include <optional>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::codec {

/// The encoding whose byte order mark `bytes` starts with. The web knows no UTF-32, and reads FF FE 00 00 as UTF-16.
[[nodiscard]] std::optional<Encoding> sniff_bom(std::string_view bytes, bool allow_utf32) noexcept;

/// The same for UTF-16 and UTF-32 only.
[[nodiscard]] inline std::optional<Encoding> marked_wide_form(std::string_view bytes) noexcept {
  const std::optional<Encoding> found = sniff_bom(bytes, true);
  return found == Encoding::utf_8 ? std::nullopt : found;
}

/// Whether any byte order mark starts with `byte`.
constexpr bool may_start_bom(char byte) noexcept {
  return byte == '\xEF' || byte == '\xFE' || byte == '\xFF' || byte == 0;
}

/// Whether more bytes could change the answer of `sniff_bom`.
[[nodiscard]] bool bom_is_unfinished(std::string_view bytes, bool allow_utf32) noexcept;

}  // namespace charsift::codec
