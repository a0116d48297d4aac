#include "simd/text_normal.hpp"

#include "core/utf8.hpp"

namespace charsift::simd {

std::size_t quick_check_prefix(std::string_view text, const QuickCheckTable& table) noexcept {
  std::size_t at = 0;
  for (std::uint8_t previous = 0; at < text.size();) {
    const std::uint8_t lead = byte_at(text, at);
    const std::size_t size = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : 3;
    if (lead >= 0xF0 || size > text.size() - at) break;
    std::uint8_t rank = 0;
    if (size > 1) {
      if (!is_utf8_trail(text[at + 1]) || !is_utf8_trail(text[at + size - 1])) break;
      std::string_view character = text.substr(at);
      rank = table[take_code_point(character)];
    }
    if (rank == fails_quick_check || (rank != 0 && rank < previous)) break;
    previous = rank;
    at += size;
  }
  return at;
}

}  // namespace charsift::simd
