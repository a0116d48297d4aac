#pragma once

#include <string>
#include <string_view>

// Untrusted bytes made safe to show in a message.
namespace charsift {

/// As `E2 82`.
[[nodiscard]] std::string hex_bytes(std::string_view bytes, std::string_view separator = " ");

/// In double quotes, with all but printable ASCII as `\xNN`.
[[nodiscard]] std::string quote_bytes(std::string_view bytes);

}  // namespace charsift
