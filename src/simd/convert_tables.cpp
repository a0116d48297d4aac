#include "core/utf8.hpp"
#include "simd/convert.hpp"

namespace charsift::simd {

void SingleByteTable::fill(const std::array<char16_t, 128>& upper_half) noexcept {
  changing_rows = 0;
  extends_latin1 = true;
  for (std::size_t i = 0; i < 128; ++i) {
    const auto set = [&](Plane& plane, int value, bool from_input) {
      plane.bytes[i] = static_cast<std::uint8_t>(value);
      const std::size_t before = i < 16 ? (from_input ? 0x80 + i : 0) : plane.bytes[i - 16] + (from_input ? 16U : 0U);
      plane.changes[i] = static_cast<std::uint8_t>(plane.bytes[i] - before);
      if (plane.changes[i] != 0) changing_rows = i / 16 + 1;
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
  }
}

}  // namespace charsift::simd
