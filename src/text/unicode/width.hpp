#pragma once

#include <cstddef>

namespace charsift::unicode {

/// Whether a character shows as nothing or steers the display: a control, a format character or a line separator.
[[nodiscard]] bool is_invisible(char32_t character) noexcept;

/// How many columns of a terminal a visible character takes: 0, 1 or 2.
[[nodiscard]] std::size_t column_width(char32_t character) noexcept;

}  // namespace charsift::unicode
