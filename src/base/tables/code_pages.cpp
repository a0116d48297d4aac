// The single-byte encodings beyond the web.
#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "base/utf8.hpp"

namespace charsift::index {
namespace {

// The first is ASCII.
constexpr SingleByte code_page_halves[] = {
#include "base/tables/code_page_halves.inc"
};

// By encoding: the places of its two halves.
constexpr struct {
  std::uint8_t lower, upper;
} code_pages[] = {
#include "base/tables/code_pages.inc"
};
static_assert(std::size(code_pages) == encoding_count);

constexpr std::pair<Encoding, std::uint8_t> preferred_bytes[] = {
#include "base/tables/code_page_preferences.inc"
};

}  // namespace

const SingleByte& single_byte(Encoding encoding) noexcept {
  if (is_web_single_byte(encoding)) return web_upper_half(encoding);
  return code_page_halves[code_pages[static_cast<std::size_t>(encoding)].upper];
}

std::array<char16_t, 256> code_points(Encoding encoding) noexcept {
  std::array<char16_t, 256> all{};
  std::ranges::copy(code_page_halves[code_pages[static_cast<std::size_t>(encoding)].lower], all.begin());
  std::ranges::copy(single_byte(encoding), all.begin() + 0x80);
  std::replace(all.begin() + 1, all.end(), char16_t{0}, char16_t{replacement_character});
  return all;
}

bool is_preferred_byte(Encoding encoding, std::uint8_t byte) noexcept {
  return std::ranges::find(preferred_bytes, std::pair(encoding, byte)) != std::end(preferred_bytes);
}

}  // namespace charsift::index
