#pragma once

#include "base/tables/indexes.hpp"
#include "text/codec/reverse_index.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct EucKr {
  // https://encoding.spec.whatwg.org/#euc-kr-decoder
  static Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (is_ascii(lead)) return Step::emit(lead, 1);
    if (!in_range(lead, 0x81, 0xFE)) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t trail = byte_at(bytes, 1);
    const char32_t code_point = in_range(trail, 0x41, 0xFE) ? index::euc_kr[(lead - 0x81) * 190 + trail - 0x41] : 0;
    return Step::finish(code_point, trail, 2);
  }

  // https://encoding.spec.whatwg.org/#euc-kr-encoder
  static Encoded encode(char32_t code_point) noexcept {
    if (is_ascii(code_point)) return Encoded::of(code_point);
    static const ReverseIndex pointers(index::euc_kr);
    const auto pointer = pointers.find(code_point);
    return pointer ? Encoded::of(*pointer / 190 + 0x81, *pointer % 190 + 0x41) : Encoded::unmappable();
  }
};

}  // namespace charsift::codec
