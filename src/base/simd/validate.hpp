#pragma once

#include <cstddef>
#include <string_view>

namespace charsift::simd {

/// The length of the longest start of `bytes` that is whole, well-formed UTF-8.
[[nodiscard]] std::size_t valid_utf8_size(std::string_view bytes) noexcept;

/// The same, and copies that start. `copy` has room for all of `bytes`, and the rest of that may be overwritten.
[[nodiscard]] std::size_t copy_valid_utf8(std::string_view bytes, char* copy) noexcept;

}  // namespace charsift::simd
