#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace charsift::simd {

/// What it takes to make room for UTF-8 text in characters of one width.
struct Utf8Shape {
  std::size_t characters = 0;  ///< The bytes that are no trails.
  std::uint8_t highest_byte = 0;

  friend bool operator==(const Utf8Shape&, const Utf8Shape&) = default;
};

/// It does not validate.
[[nodiscard]] Utf8Shape utf8_shape(std::string_view bytes) noexcept;

}  // namespace charsift::simd
