#pragma once

#include "base/tables/indexes.hpp"
#include "text/codec/reverse_index.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

struct Big5 {
  // https://encoding.spec.whatwg.org/#big5-decoder
  static Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (is_ascii(lead)) return Step::emit(lead, 1);
    if (!in_range(lead, 0x81, 0xFE)) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t trail = byte_at(bytes, 1);
    if (!in_range(trail, 0x40, 0x7E) && !in_range(trail, 0xA1, 0xFE)) return Step::finish(0, trail, 2);
    switch (const int pointer = (lead - 0x81) * 157 + trail - (trail < 0x7F ? 0x40 : 0x62)) {
      case 1133:
        return {Step::Kind::emit, 2, 0x304, 0xCA};
      case 1135:
        return {Step::Kind::emit, 2, 0x30C, 0xCA};
      case 1164:
        return {Step::Kind::emit, 2, 0x304, 0xEA};
      case 1166:
        return {Step::Kind::emit, 2, 0x30C, 0xEA};
      default:
        return Step::finish(index::big5[pointer], trail, 2);
    }
  }

  // https://encoding.spec.whatwg.org/#big5-encoder
  static Encoded encode(char32_t code_point) noexcept {
    if (is_ascii(code_point)) return Encoded::of(code_point);
    const auto pointer = find_pointer(code_point);
    if (!pointer) return Encoded::unmappable();
    const std::uint32_t trail = *pointer % 157;
    return Encoded::of(*pointer / 157 + 0x81, trail + (trail < 0x3F ? 0x40 : 0x62));
  }

 private:
  // https://encoding.spec.whatwg.org/#index-big5-pointer
  static bool is_written(std::uint32_t pointer) noexcept {
    if (pointer < (0xA1 - 0x81) * 157) return false;  // The Hong Kong extensions are only read.
    const char32_t code_point = index::big5[pointer];
    const bool takes_last =
        std::u32string_view(U"\u2550\u255E\u2561\u256A\u5341\u5345").find(code_point) != std::u32string_view::npos;
    return !takes_last || std::count(index::big5.begin() + pointer, index::big5.end(), code_point) == 1;
  }

  static std::optional<std::uint32_t> find_pointer(char32_t code_point) noexcept {
    if (code_point >> 16 == 2) {
      static const ReverseIndex plane_2(index::big5, is_written, 2);
      return plane_2.find(code_point & 0xFFFF);
    }
    static const ReverseIndex plane_0(index::big5, is_written);
    return plane_0.find(code_point);
  }
};

}  // namespace charsift::codec
