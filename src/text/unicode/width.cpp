#include "text/unicode/width.hpp"

#include <unicode/uchar.h>

namespace charsift::unicode {

bool is_invisible(char32_t character) noexcept {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) &
          (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) != 0;
}

std::size_t column_width(char32_t character) noexcept {
  const auto code_point = static_cast<UChar32>(character);
  if ((U_GET_GC_MASK(code_point) & (U_GC_MN_MASK | U_GC_ME_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace charsift::unicode
