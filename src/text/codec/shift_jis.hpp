#pragma once

#include "text/codec/jis.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct ShiftJis {
  // https://encoding.spec.whatwg.org/#shift_jis-decoder
  static Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (lead <= 0x80) return Step::emit(lead, 1);
    if (in_range(lead, 0xA1, 0xDF)) return Step::emit(jis::first_halfwidth + lead - 0xA1, 1);
    if (lead == 0xA0 || lead > 0xFC) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t trail = byte_at(bytes, 1);
    if (!in_range(trail, 0x40, 0xFC) || trail == 0x7F) return Step::finish(0, trail, 2);
    const std::uint32_t pointer = (lead - (lead < 0xA0 ? 0x81 : 0xC1)) * 188 + trail - (trail < 0x7F ? 0x40 : 0x41);
    if (in_range(pointer, 8836, 10715)) return Step::emit(0xE000 + pointer - 8836, 2);
    return Step::finish(index::jis0208[pointer], trail, 2);
  }

  // https://encoding.spec.whatwg.org/#shift_jis-encoder
  static Encoded encode(char32_t code_point) noexcept {
    if (code_point <= 0x80) return Encoded::of(code_point);
    if (code_point == jis::yen) return Encoded::of('\\').set_one_way();
    if (code_point == jis::overline) return Encoded::of('~').set_one_way();
    if (jis::is_halfwidth(code_point)) return Encoded::of(code_point - jis::first_halfwidth + 0xA1);
    static const ReverseIndex pointers(index::jis0208, [](std::uint32_t at) { return !in_range(at, 8272, 8835); });
    const auto pointer = pointers.find(jis::fold_minus(code_point));
    if (!pointer) return Encoded::unmappable();
    const std::uint32_t lead = *pointer / 188, trail = *pointer % 188;
    return Encoded::of(lead + (lead < 0x1F ? 0x81 : 0xC1), trail + (trail < 0x3F ? 0x40 : 0x41))
        .set_one_way(code_point == jis::minus);
  }
};

}  // namespace charsift::codec
