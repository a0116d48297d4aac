#pragma once

#include <cstddef>
#include <string_view>

#include "charsift/detect.hpp"
#include "text/detect/language_model.hpp"

namespace charsift::detection {

/// With this many bytes of pieces scored, the best language stands even if it is not clear.
inline constexpr std::size_t most_bytes_for_language = 256;

/// Whether one language is so far ahead that more text is not worth scoring.
[[nodiscard]] bool has_clear_language(const model::Costs& costs) noexcept;

/// The language of UTF-8 text, which may be damaged; empty if it has too few letters to tell.
[[nodiscard]] std::string_view language_of(std::string_view text, const DetectOptions& options);

}  // namespace charsift::detection
