#pragma once

#include "base/utf8.hpp"
#include "text/codec/step.hpp"
#include "text/codec/utf.hpp"

namespace charsift::codec {

/// https://www.unicode.org/reports/tr26/: UTF-8, except that a character beyond U+FFFF is two surrogates.
struct Cesu8 {
  static constexpr Step decode(std::string_view bytes, bool at_end) noexcept {
    const Step lead = decode_unit(bytes, at_end);
    if (lead.kind != Step::Kind::emit || !is_surrogate(lead.code_point)) return lead;
    if (lead.code_point >= 0xDC00) return Step::error(3);
    const Step trail = bytes.size() > 3 ? decode_unit(bytes.substr(3), at_end) : Step::need_more();
    if (trail.kind == Step::Kind::need_more && !at_end) return trail;
    if (!in_range(trail.code_point, 0xDC00, 0xDFFF)) return Step::error(3);
    return Step::emit(join_surrogates(lead.code_point, trail.code_point), 6);
  }

  static constexpr Encoded encode(char32_t code_point) noexcept {
    if (code_point <= 0xFFFF) return Utf8::encode(code_point);
    Encoded encoded = Utf8::encode(lead_surrogate(code_point));
    encoded.size = static_cast<std::uint8_t>(3 + write_utf8(trail_surrogate(code_point), &encoded.bytes[3]));
    return encoded;
  }

 private:
  static constexpr Step decode_unit(std::string_view bytes, bool at_end) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (lead >= 0xF0) return Step::error(1);
    if (lead != 0xED || bytes.size() < 2 || !is_utf8_trail(bytes[1])) return Utf8::decode(bytes, at_end);
    if (bytes.size() < 3) return Step::need_more();
    if (!is_utf8_trail(bytes[2])) return Step::error(2);
    return Step::emit(0xD000 | (byte_at(bytes, 1) & 0x3FU) << 6 | (byte_at(bytes, 2) & 0x3FU), 3);
  }
};

}  // namespace charsift::codec
