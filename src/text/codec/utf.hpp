#pragma once

#include "base/utf8.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct Utf8 {
  // https://encoding.spec.whatwg.org/#utf-8-decoder
  static constexpr Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (is_ascii(lead)) return Step::emit(lead, 1);
    if (!in_range(lead, 0xC2, 0xF4)) return Step::error(1);
    const std::uint8_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    // The first trail's range rules out overlong forms, surrogates and values above U+10FFFF.
    std::uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    std::uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    char32_t code_point = lead & (0x7FU >> size);
    for (std::uint8_t i = 1; i < size; ++i, low = 0x80, high = 0xBF) {
      if (i == bytes.size()) return Step::need_more();
      if (!in_range(byte_at(bytes, i), low, high)) return Step::error(i);
      code_point = code_point << 6 | (byte_at(bytes, i) & 0x3FU);
    }
    return Step::emit(code_point, size);
  }

  static constexpr Encoded encode(char32_t code_point) noexcept {
    Encoded encoded;
    encoded.size = static_cast<std::uint8_t>(write_utf8(code_point, encoded.bytes.data()));
    return encoded;
  }
};

/// Code units of `size` bytes, in either byte order.
template <std::size_t size>
struct WideUnits {
  bool big_endian;

  [[nodiscard]] constexpr char32_t read(std::string_view bytes) const noexcept {
    char32_t unit = 0;
    for (std::size_t i = 0; i < size; ++i) unit = unit << 8 | byte_at(bytes, big_endian ? i : size - 1 - i);
    return unit;
  }

  constexpr void write(char32_t unit, Encoded& encoded) const noexcept {
    for (std::size_t i = 0; i < size; ++i) encoded.add(unit >> 8 * (big_endian ? size - 1 - i : i) & 0xFF);
  }
};

struct Utf16 : WideUnits<2> {
  // https://encoding.spec.whatwg.org/#shared-utf-16-decoder
  [[nodiscard]] constexpr Step decode(std::string_view bytes, bool /*at_end*/) const noexcept {
    if (bytes.size() < 2) return Step::need_more();
    const char32_t unit = read(bytes);
    if (!is_surrogate(unit)) return Step::emit(unit, 2);
    if (unit >= 0xDC00) return Step::error(2);
    if (bytes.size() < 4) return Step::need_more();
    const char32_t trail = read(bytes.substr(2));
    return in_range(trail, 0xDC00, 0xDFFF) ? Step::emit(join_surrogates(unit, trail), 4) : Step::error(2);
  }

  [[nodiscard]] constexpr Encoded encode(char32_t code_point) const noexcept {
    Encoded encoded;
    if (code_point > 0xFFFF) write(lead_surrogate(code_point), encoded);
    write(code_point > 0xFFFF ? trail_surrogate(code_point) : code_point, encoded);
    return encoded;
  }
};

struct Utf32 : WideUnits<4> {
  [[nodiscard]] constexpr Step decode(std::string_view bytes, bool /*at_end*/) const noexcept {
    if (bytes.size() < 4) return Step::need_more();
    const char32_t unit = read(bytes);
    return is_scalar_value(unit) ? Step::emit(unit, 4) : Step::error(4);
  }

  [[nodiscard]] constexpr Encoded encode(char32_t code_point) const noexcept {
    Encoded encoded;
    write(code_point, encoded);
    return encoded;
  }
};

/// https://encoding.spec.whatwg.org/#replacement-decoder
struct Replacement : Utf8 {
  bool mode;  // Whether the one error has been given.

  constexpr Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    if (mode) return Step::skip(static_cast<std::uint8_t>(std::min<std::size_t>(bytes.size(), 255)));
    mode = true;
    return Step::error(1);
  }
};

}  // namespace charsift::codec
