#pragma once

#include <optional>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::codec {

/// The encoding whose byte order mark `bytes` starts with. The web knows no UTF-32, and reads FF FE 00 00 as UTF-16.
[[nodiscard]] std::optional<Encoding> sniff_bom(std::string_view bytes, bool allow_utf32) noexcept;

/// Whether more bytes could change the answer of `sniff_bom`.
[[nodiscard]] bool bom_is_unfinished(std::string_view bytes, bool allow_utf32) noexcept;

}  // namespace charsift::codec
