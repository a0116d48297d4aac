#pragma once

#include "text/codec/jis.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct EucJp {
  // https://encoding.spec.whatwg.org/#euc-jp-decoder
  static Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (is_ascii(lead)) return Step::emit(lead, 1);
    if (lead != 0x8E && lead != 0x8F && !is_row_or_cell(lead)) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t second = byte_at(bytes, 1);
    if (!is_row_or_cell(second)) return Step::finish(0, second, 2);
    if (lead == 0x8E) return Step::finish(second <= 0xDF ? jis::first_halfwidth + second - 0xA1 : 0, second, 2);
    if (lead != 0x8F) return Step::finish(index::jis0208[pointer_of(lead, second)], second, 2);
    if (bytes.size() < 3) return Step::need_more();
    const std::uint8_t third = byte_at(bytes, 2);
    return Step::finish(is_row_or_cell(third) ? index::jis0212[pointer_of(second, third)] : 0, third, 3);
  }

  // https://encoding.spec.whatwg.org/#euc-jp-encoder
  static Encoded encode(char32_t code_point) noexcept {
    if (is_ascii(code_point)) return Encoded::of(code_point);
    if (code_point == jis::yen) return Encoded::of('\\').set_one_way();
    if (code_point == jis::overline) return Encoded::of('~').set_one_way();
    if (jis::is_halfwidth(code_point)) return Encoded::of(0x8E, code_point - jis::first_halfwidth + 0xA1);
    const auto pointer = jis::jis0208_pointer(code_point);
    if (!pointer) return Encoded::unmappable();
    return Encoded::of(*pointer / 94 + 0xA1, *pointer % 94 + 0xA1).set_one_way(code_point == jis::minus);
  }

 private:
  static constexpr bool is_row_or_cell(std::uint8_t byte) noexcept { return in_range(byte, 0xA1, 0xFE); }
  static constexpr int pointer_of(std::uint8_t row, std::uint8_t cell) noexcept {
    return (row - 0xA1) * 94 + cell - 0xA1;
  }
};

}  // namespace charsift::codec
