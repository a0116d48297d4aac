#pragma once

#include <string_view>

#include "text/escape/reference.hpp"

namespace charsift::escaping {

/// Reads the reference that starts `text` as its author meant it: by HTML's names and numbers, with a pair of
/// surrogates as one character. In the context `xhtml` it needs its semicolon.
[[nodiscard]] Reference read_leniently(std::string_view text, Context context) noexcept;

}  // namespace charsift::escaping
