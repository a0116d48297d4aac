#pragma once

#include <utility>

#include "text/codec/jis.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct Iso2022Jp {
  enum Set : std::uint8_t { ascii, roman, katakana, two_byte };
  /// Set in `mode` when the last thing read was an escape: a second one in a row could hide text, and is an error.
  static constexpr std::uint8_t just_switched = 4;

  std::uint8_t mode;

  // https://encoding.spec.whatwg.org/#iso-2022-jp-decoder
  Step decode(std::string_view bytes, bool at_end) noexcept {
    if (bytes[0] == '\x1B') return decode_escape(bytes.substr(1, 2), at_end);
    mode = set();
    const std::uint8_t byte = byte_at(bytes, 0);
    if (mode == katakana) {
      return in_range(byte, 0x21, 0x5F) ? Step::emit(jis::first_halfwidth + byte - 0x21, 1) : Step::error(1);
    }
    if (mode == two_byte) return decode_pair(bytes);
    if (!is_ascii(byte) || is_shift(byte)) return Step::error(1);
    if (mode == roman && byte == '\\') return Step::emit(jis::yen, 1);
    if (mode == roman && byte == '~') return Step::emit(jis::overline, 1);
    return Step::emit(byte, 1);
  }

  // https://encoding.spec.whatwg.org/#iso-2022-jp-encoder
  Encoded encode(char32_t code_point) noexcept {
    if (is_shift(code_point)) return refuse();
    if (is_ascii(code_point)) {
      const bool stays_roman = mode == roman && code_point != '\\' && code_point != '~';
      return switch_to(stays_roman ? roman : ascii).add(code_point);
    }
    if (code_point == jis::yen) return switch_to(roman).add('\\');
    if (code_point == jis::overline) return switch_to(roman).add('~');
    const bool halfwidth = jis::is_halfwidth(code_point);
    const auto pointer =
        jis::jis0208_pointer(halfwidth ? index::iso_2022_jp_katakana[code_point - jis::first_halfwidth] : code_point);
    if (!pointer) return refuse();
    return switch_to(two_byte)
        .add(*pointer / 94 + 0x21)
        .add(*pointer % 94 + 0x21)
        .set_one_way(halfwidth || code_point == jis::minus);
  }

  /// Leaves two-byte mode, so that the substitute for an unmappable character is read as ASCII.
  Encoded refuse() noexcept {
    Encoded encoded = switch_to(mode == roman ? roman : ascii);
    encoded.mappable = false;
    return encoded;
  }

  Encoded switch_to(Set wanted) noexcept {
    constexpr std::string_view escapes[] = {"\x1B(B", "\x1B(J", "\x1B(I", "\x1B$B"};
    return std::exchange(mode, wanted) == wanted ? Encoded{} : Encoded{}.add(escapes[wanted]);
  }

  static constexpr bool is_shift(char32_t value) noexcept { return value == 0x0E || value == 0x0F || value == 0x1B; }

  [[nodiscard]] Set set() const noexcept { return static_cast<Set>(mode & ~just_switched); }

 private:
  Step decode_escape(std::string_view after, bool at_end) noexcept {
    if (!at_end && (after.empty() || after == "$" || after == "(")) return Step::need_more();
    const bool repeated = (mode & just_switched) != 0;
    if (after == "(B") {
      mode = ascii;
    } else if (after == "(J") {
      mode = roman;
    } else if (after == "(I") {
      mode = katakana;
    } else if (after == "$@" || after == "$B") {
      mode = two_byte;
    } else {
      mode = set();
      return Step::error(1);
    }
    mode |= just_switched;
    return repeated ? Step::error(3) : Step::skip(3);
  }

  static Step decode_pair(std::string_view bytes) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (!in_range(lead, 0x21, 0x7E)) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t trail = byte_at(bytes, 1);
    if (trail == 0x1B) return Step::error(1);
    const char32_t code_point = in_range(trail, 0x21, 0x7E) ? index::jis0208[(lead - 0x21) * 94 + trail - 0x21] : 0;
    return code_point != 0 ? Step::emit(code_point, 2) : Step::error(2);
  }
};

}  // namespace charsift::codec
