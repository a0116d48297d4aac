#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace charsift::transcoding {

/// A canonically equivalent spelling of one combining sequence that uses only what the target holds: composed, or with
/// its tone marks apart as Vietnamese needs in windows-1258.
[[nodiscard]] std::optional<std::string> respell(std::string_view sequence, const std::function<bool(char32_t)>& holds);

/// NFC, unless that would make or destroy ASCII punctuation: `>` with a combining solidus still ends its tag.
[[nodiscard]] std::string compose_keeping_syntax(std::string_view sequence);

}  // namespace charsift::transcoding
