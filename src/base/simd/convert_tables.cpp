#include <algorithm>

#include "base/simd/convert.hpp"
#include "base/utf8.hpp"

namespace charsift::simd {
namespace {

// The four leads that most letters have. They are in order, so that an alphabet stays in order when packed.
std::array<std::uint8_t, 16> commonest_leads(const std::array<char16_t, 128>& upper_half) noexcept {
  std::array<int, 32> counts{};
  counts[0xA0 >> 6] = 2;  // The many signs of Latin-1 are rarer in text than a few letters.
  for (const char16_t code_point : upper_half) {
    if (in_range(code_point, 0xC0, 0x2AF) || in_range(code_point, 0x300, 0x7FF)) ++counts[code_point >> 6];
  }
  std::array<std::uint8_t, 16> leads{};
  for (std::size_t i = 0; i < 4; ++i) {
    const auto commonest = std::ranges::max_element(counts) - counts.begin();
    leads[i] = static_cast<std::uint8_t>(0xC0 + commonest);
    counts[commonest] = -1;
  }
  std::sort(leads.begin(), leads.begin() + 4);
  return leads;
}

}  // namespace

void SingleByteTable::fill(const std::array<char16_t, 128>& upper_half) noexcept {
  leads = commonest_leads(upper_half);
  extends_latin1 = true;
  for (std::size_t i = 0; i < 128; ++i) {
    const auto set = [&](Plane& plane, int value, bool from_input) {
      plane.bytes[i] = static_cast<std::uint8_t>(value);
      const std::size_t before = i < 16 ? (from_input ? 0x80 + i : 0) : plane.bytes[i - 16] + (from_input ? 16U : 0U);
      plane.changes[i] = static_cast<std::uint8_t>(plane.bytes[i] - before);
      if (i == 0 || plane.changes[i] != 0) plane.changing_rows = i / 16 + 1;
    };
    const char16_t code_point = upper_half[i];
    if (i >= 0x20 && code_point != 0x80 + i) extends_latin1 = false;
    utf8[i] = {static_cast<char>(i), 0, 0, 1};
    std::array<char, 4>& bytes = utf8[0x80 + i] = {};
    const std::size_t size = code_point != 0 ? write_utf8(code_point, bytes.data()) : 0;
    bytes[3] = static_cast<char>(size);
    set(low, code_point, true);
    set(high, code_point >> 8, false);
    set(first, size == 3 ? bytes[0] : 0, false);
    set(middle, bytes[size == 3 ? 1 : 0], false);
    set(last, bytes[size == 3 ? 2 : 1], true);
    const auto choice = static_cast<int>(std::ranges::find(leads, static_cast<std::uint8_t>(bytes[0])) - leads.begin());
    set(packed, choice < 4 ? choice << 6 | (code_point & 0x3F) : 0, true);
  }
  mostly_packed = std::ranges::count(packed.bytes, 0) < 64;
}

}  // namespace charsift::simd
