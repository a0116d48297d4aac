#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "charsift/transcode.hpp"
#include "report/counted.hpp"

// The wording that commands share.
namespace charsift::cli {

/// `text` with controls and bytes that are not UTF-8 as `\xNN`, so that a file name cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// As a line of standard error: "charsift: message".
[[nodiscard]] std::string message_line(std::string_view message);
void say(std::string_view message);

using report::counted;

/// "U+20AC (€)".
[[nodiscard]] std::string describe(char32_t character);
/// "offset 12, line 3 (bytes E2 82)".
[[nodiscard]] std::string describe(const Place& place);

}  // namespace charsift::cli
