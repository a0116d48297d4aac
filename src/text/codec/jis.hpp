#pragma once

#include "base/tables/indexes.hpp"
#include "text/codec/reverse_index.hpp"

// What the three Japanese encodings share.
namespace charsift::codec::jis {

inline constexpr char32_t yen = 0xA5, overline = 0x203E, minus = 0x2212, first_halfwidth = 0xFF61;

constexpr bool is_halfwidth(char32_t code_point) noexcept { return code_point - first_halfwidth < 63; }

/// JIS X 0208's minus is read as the full-width hyphen-minus, and both are written as it.
constexpr char32_t fold_minus(char32_t code_point) noexcept { return code_point == minus ? 0xFF0D : code_point; }

inline std::optional<std::uint32_t> jis0208_pointer(char32_t code_point) noexcept {
  static const ReverseIndex pointers(index::jis0208);
  return pointers.find(fold_minus(code_point));
}

}  // namespace charsift::codec::jis
