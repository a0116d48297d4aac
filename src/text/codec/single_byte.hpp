#pragma once

#include <algorithm>

#include "base/tables/indexes.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct SingleByte {
  Encoding encoding;

  // https://encoding.spec.whatwg.org/#single-byte-decoder
  [[nodiscard]] Step decode(std::string_view bytes, bool /*at_end*/) const noexcept {
    const std::uint8_t byte = byte_at(bytes, 0);
    if (is_ascii(byte)) return Step::emit(byte, 1);
    return Step::finish(index::single_byte(encoding)[byte - 0x80], byte, 1);
  }

  // https://encoding.spec.whatwg.org/#single-byte-encoder
  [[nodiscard]] Encoded encode(char32_t code_point) const noexcept {
    if (is_ascii(code_point)) return Encoded::of(code_point);
    const index::SingleByte& table = index::single_byte(encoding);
    const auto pointer = static_cast<std::size_t>(std::find(table.begin(), table.end(), code_point) - table.begin());
    if (pointer == table.size()) return Encoded::unmappable();
    return Encoded::of(0x80 + pointer).set_one_way(index::single_byte(read_as(encoding))[pointer] != code_point);
  }
};

}  // namespace charsift::codec
