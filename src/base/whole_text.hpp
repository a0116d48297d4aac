#pragma once

#include <string_view>

#include "base/simd/scan.hpp"
#include "base/simd/validate.hpp"

// Questions about all of some bytes.
namespace charsift {

[[nodiscard]] inline bool is_all_ascii(std::string_view bytes) noexcept {
  return simd::ascii_prefix(bytes) == bytes.size();
}

[[nodiscard]] inline bool is_valid_utf8(std::string_view bytes) noexcept {
  return simd::valid_utf8_size(bytes) == bytes.size();
}

}  // namespace charsift
