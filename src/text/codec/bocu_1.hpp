#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// https://www.unicode.org/notes/tn6/: each character is its distance from the middle of the previous one's script.
class Bocu1 {
 public:
  Step decode(std::string_view bytes, bool /*at_end*/) noexcept {
    const std::uint8_t lead = byte_at(bytes, 0);
    if (lead <= ' ') {
      if (lead != ' ') state = {};
      return Step::emit(lead, 1);
    }
    if (lead == 0xFF) {
      state = {};
      return Step::skip(1);
    }
    const Form* form = forms;
    while (lead < form->first_lead) ++form;
    std::int32_t steps = lead - form->zero_lead;
    std::uint8_t size = 1;
    for (; size <= form->trails; ++size) {
      if (size == bytes.size()) return Step::need_more();
      const int trail = trail_value(byte_at(bytes, size));
      if (trail < 0) return fail(size);
      steps = steps * trail_count + trail;
    }
    const auto character = static_cast<char32_t>(origin() + form->zero_distance + steps);
    if (!is_scalar_value(character)) return fail(size);
    move_origin(character);
    return Step::emit(character, size);
  }

  Encoded encode(char32_t code_point) noexcept {
    if (code_point <= ' ') {
      if (code_point != ' ') state = {};
      return Encoded::of(code_point);
    }
    const std::int32_t distance = static_cast<std::int32_t>(code_point) - origin();
    move_origin(code_point);
    const Form* form = forms;
    while (distance < form->least_distance) ++form;
    Encoded encoded;
    encoded.size = static_cast<std::uint8_t>(form->trails + 1);
    std::int32_t steps = distance - form->zero_distance;
    for (std::size_t place = form->trails; place > 0; --place) {
      const std::int32_t trail = (steps % trail_count + trail_count) % trail_count;
      steps = (steps - trail) / trail_count;
      encoded.bytes[place] =
          trail < 20 ? control_trails[static_cast<std::size_t>(trail)] : static_cast<char>(trail + 13);
    }
    encoded.bytes[0] = static_cast<char>(form->zero_lead + steps);
    return encoded;
  }

  struct State {
    std::int32_t origin_from_ascii;
  } state{};

 private:
  /// One length of code, in one direction. `zero_lead` with trails of 0 would stand for `zero_distance`.
  struct Form {
    std::uint8_t first_lead, zero_lead, trails;
    std::int32_t least_distance, zero_distance;
  };
  static constexpr Form forms[] = {
      {0xFE, 0xFE, 3, 187660, 187660},
      {0xFB, 0xFB, 2, 10513, 10513},
      {0xD0, 0xD0, 1, 64, 64},
      {0x50, 0x90, 0, -64, 0},
      {0x25, 0x50, 1, -10513, -64},
      {0x22, 0x25, 2, -187660, -10513},
      {0x21, 0x22, 3, -0x110000, -187660},
  };

  // Trails are these 20 controls, and then the bytes from 21.
  static constexpr std::string_view control_trails =
      "\x01\x02\x03\x04\x05\x06\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1C\x1D\x1E\x1F";
  static constexpr std::int32_t trail_count = 243;

  static int trail_value(std::uint8_t byte) noexcept {
    if (byte > ' ') return byte - 13;
    const std::size_t place = control_trails.find(static_cast<char>(byte));
    return place == std::string_view::npos ? -1 : static_cast<int>(place);
  }

  [[nodiscard]] std::int32_t origin() const noexcept { return 0x40 + state.origin_from_ascii; }

  // Hiragana, ideographs and Hangul have a middle of their own; any other block of 128 has its centre.
  void move_origin(char32_t character) noexcept {
    const char32_t middle = in_range(character, 0x3040, 0x309F)   ? 0x3070
                            : in_range(character, 0x4E00, 0x9FA5) ? 0x7711
                            : in_range(character, 0xAC00, 0xD7A3) ? 0xC1D1
                                                                  : (character & ~0x7FU) + 0x40;
    state.origin_from_ascii = static_cast<std::int32_t>(middle) - 0x40;
  }

  Step fail(std::uint8_t size) noexcept {
    state = {};
    return Step::error(size);
  }
};

}  // namespace charsift::codec
