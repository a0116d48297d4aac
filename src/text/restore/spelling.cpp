#include "text/restore/spelling.hpp"

#include <array>

namespace charsift::restore {

char32_t to_capital(char32_t c) noexcept {
  constexpr char32_t end = 0x1F00;
  static const auto capitals = [] {
    std::array<char16_t, end> table{};
    for (char32_t capital = 0x80; capital < end; ++capital) {
      if (!is_losable(capital) || !is_capital(capital)) continue;
      const char32_t small = to_small(capital);
      if (small < end && small != sharp_s && table[small] == 0) table[small] = static_cast<char16_t>(capital);
    }
    return table;
  }();
  return c < end && capitals[c] != 0 ? capitals[c] : c;
}

}  // namespace charsift::restore
