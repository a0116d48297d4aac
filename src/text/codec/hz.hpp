#pragma once

#include <utility>

#include "text/codec/code_table.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// https://www.rfc-editor.org/rfc/rfc1843: GB 2312 between `~{` and `~}`.
struct Hz {
  struct State {
    bool in_pairs;
  } state{};

  Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (lead != '~' && !state.in_pairs) return is_ascii(lead) ? Step::emit(lead, 1) : Step::error(1);
    if (!in_range(lead, 0x21, 0x7E)) {
      // Each line starts in ASCII, so a missing `~}` damages only one.
      if (lead == '\n' || lead == '\r') state.in_pairs = false;
      return Step::error(1);
    }
    if (bytes.size() < 2) return Step::need_more();
    const std::uint8_t trail = byte_at(bytes, 1);
    if (lead == '~') return decode_tilde(bytes);
    if (!in_range(trail, 0x21, 0x7E)) return Step::error(1);
    const char code[] = {static_cast<char>(lead | 0x80), static_cast<char>(trail | 0x80)};
    const CodeReader::Match match = CodeReader::of(index::PackedTable::hz).match({code, 2}, 0);
    return match.size > 0 ? Step::emit(match.character, 2) : Step::error(2);
  }

  Encoded encode(char32_t code_point) noexcept {
    if (code_point == '~') return finish().add("~~");
    if (is_ascii(code_point)) return finish().add(code_point);
    const auto code = CodeWriter::of(index::PackedTable::hz).code_of({&code_point, 1});
    if (!code) return Encoded::unmappable();
    return Encoded{}.add(std::exchange(state.in_pairs, true) ? "" : "~{").add(*code >> 8 & 0x7F).add(*code & 0x7F);
  }

  Encoded finish() noexcept { return Encoded{}.add(std::exchange(state.in_pairs, false) ? "~}" : ""); }

 private:
  Step decode_tilde(std::string_view bytes) noexcept {
    switch (bytes[1]) {
      case '~':
        return Step::emit('~', 2);
      case '{':
      case '}':
        state.in_pairs = bytes[1] == '{';
        return Step::skip(2);
      case '\n':  // The line goes on.
        return Step::skip(2);
      case '\r':
        if (bytes.size() < 3) return Step::need_more();
        return bytes[2] == '\n' ? Step::skip(3) : Step::error(1);
      default:
        return Step::error(1);
    }
  }
};

}  // namespace charsift::codec
