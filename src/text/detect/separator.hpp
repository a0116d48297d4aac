#pragma once

#include <optional>
#include <string_view>

namespace charsift::detection {

/// The byte above 7F that parts the fields of a table, if one does. Exports choose ¦, §, ¬ or þ because their data has
/// none. It stands inside what looks like a word, so the model would take it for a letter or for half an ideograph.
[[nodiscard]] std::optional<char> find_high_separator(std::string_view bytes) noexcept;

}  // namespace charsift::detection
