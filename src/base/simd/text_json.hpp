#pragma once

#include <span>
#include <string_view>

#include "base/simd/text_set.hpp"

namespace charsift::simd {

/// Copies text as the inside of a JSON string. Stops when fewer than eight bytes of `out` are left.
[[nodiscard]] TextRun json_escape_run(std::string_view in, std::span<char> out) noexcept;

}  // namespace charsift::simd
