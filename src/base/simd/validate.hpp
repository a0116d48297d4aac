#pragma once

#include <cstddef>
#include <string_view>

namespace charsift::simd {

/// The length of the longest start of `bytes` that is whole, well-formed UTF-8.
[[nodiscard]] std::size_t valid_utf8_size(std::string_view bytes) noexcept;

}  // namespace charsift::simd
