#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/tables/indexes.hpp"
#include "text/codec/reverse_index.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// gb18030 and GBK, which differ only in what they write.
struct Gb18030 {
  bool is_gbk;

  // https://encoding.spec.whatwg.org/#gb18030-decoder
  static Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (is_ascii(lead)) return Step::emit(lead, 1);
    if (lead == 0x80) return Step::emit(0x20AC, 1);
    if (lead == 0xFF) return Step::error(1);
    if (bytes.size() < 2) return Step::need_more();
    if (is_digit(bytes[1])) return decode_four_bytes(bytes);
    const std::uint8_t trail = byte_at(bytes, 1);
    if (!in_range(trail, 0x40, 0xFE) || trail == 0x7F) return Step::finish(0, trail, 2);
    return Step::finish(index::gb18030[(lead - 0x81) * 190 + trail - (trail < 0x7F ? 0x40 : 0x41)], trail, 2);
  }

  // https://encoding.spec.whatwg.org/#gb18030-encoder
  [[nodiscard]] Encoded encode(char32_t code_point) const noexcept {
    if (is_ascii(code_point)) return Encoded::of(code_point);
    if (code_point == 0xE5E5) return Encoded::unmappable();
    if (is_gbk && code_point == 0x20AC) return Encoded::of(0x80);
    if (in_range(code_point, 0xE78D, 0xE864)) {
      for (const auto& [private_use, pair] : moved_in_2022) {
        if (private_use == code_point) return Encoded::of(pair >> 8, pair & 0xFF).set_one_way();
      }
    }
    static const ReverseIndex pointers(index::gb18030);
    if (const auto pointer = pointers.find(code_point)) {
      const std::uint32_t trail = *pointer % 190;
      return Encoded::of(*pointer / 190 + 0x81, trail + (trail < 0x3F ? 0x40 : 0x41));
    }
    if (is_gbk) return Encoded::unmappable();
    const std::uint32_t pointer = ranges_pointer(code_point);
    return Encoded::of(pointer / 12600 + 0x81, pointer / 1260 % 10 + 0x30, pointer / 10 % 126 + 0x81,
                       pointer % 10 + 0x30);
  }

 private:
  // Private-use characters whose pairs GB18030-2022 gave to standard characters.
  static constexpr std::pair<char16_t, std::uint16_t> moved_in_2022[] = {
      {0xE78D, 0xA6D9}, {0xE78E, 0xA6DA}, {0xE78F, 0xA6DB}, {0xE790, 0xA6DC}, {0xE791, 0xA6DD}, {0xE792, 0xA6DE},
      {0xE793, 0xA6DF}, {0xE794, 0xA6EC}, {0xE795, 0xA6ED}, {0xE796, 0xA6F3}, {0xE81E, 0xFE59}, {0xE826, 0xFE61},
      {0xE82B, 0xFE66}, {0xE82C, 0xFE67}, {0xE832, 0xFE6D}, {0xE843, 0xFE7E}, {0xE854, 0xFE90}, {0xE864, 0xFEA0},
  };

  static Step decode_four_bytes(std::string_view bytes) noexcept {
    if (bytes.size() < 3) return Step::need_more();
    if (!in_range(byte_at(bytes, 2), 0x81, 0xFE)) return Step::error(1);
    if (bytes.size() < 4) return Step::need_more();
    if (!is_digit(bytes[3])) return Step::error(1);
    const auto pointer = static_cast<std::uint32_t>((byte_at(bytes, 0) - 0x81) * 12600 + (bytes[1] - '0') * 1260 +
                                                    (byte_at(bytes, 2) - 0x81) * 10 + (bytes[3] - '0'));
    // https://encoding.spec.whatwg.org/#index-gb18030-ranges-code-point
    if (in_range(pointer, 39420, 188999) || pointer > 1237575) return Step::error(4);
    if (pointer == 7457) return Step::emit(0xE7C7, 4);
    const auto range = *std::prev(std::ranges::upper_bound(index::gb18030_ranges, pointer, {}, &index::Range::pointer));
    return Step::emit(range.code_point + (pointer - range.pointer), 4);
  }

  // https://encoding.spec.whatwg.org/#index-gb18030-ranges-pointer
  static std::uint32_t ranges_pointer(char32_t code_point) noexcept {
    if (code_point == 0xE7C7) return 7457;
    const auto range =
        *std::prev(std::ranges::upper_bound(index::gb18030_ranges, code_point, {}, &index::Range::code_point));
    return range.pointer + (code_point - range.code_point);
  }
};

}  // namespace charsift::codec
