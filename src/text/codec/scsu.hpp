#pragma once

#include <array>
#include <cstdint>

#include "text/codec/step.hpp"

namespace charsift::codec {

/// https://www.unicode.org/reports/tr6/: single bytes in movable windows of 128 characters, or else UTF-16.
/// The encoder looks at one character at a time, so that its bytes do not depend on where chunks end.
class Scsu {
 public:
  Step decode(std::string_view bytes, bool at_end) noexcept;
  Encoded encode(char32_t code_point) noexcept;

  struct State {
    std::array<char32_t, 8> moved_windows;  // 0 for one that is where it started.
    std::uint8_t active_window;
    std::uint8_t windows_defined;  // The encoder moves the windows in turn.
    bool unicode_mode;
  } state{};

 private:
  /// These read one command or one UTF-16 unit, which may be a surrogate.
  Step decode_unit(std::string_view bytes) noexcept;
  Step decode_in_single_byte_mode(std::string_view bytes) noexcept;
  Step decode_in_unicode_mode(std::string_view bytes) noexcept;
  Step read_definition(unsigned window, std::string_view bytes) noexcept;
  Step read_extended_definition(std::string_view bytes) noexcept;

  void write_in_single_byte_mode(char32_t code_point, Encoded& encoded) noexcept;
  void write_definition(char32_t code_point, Encoded& encoded) noexcept;

  [[nodiscard]] char32_t window_start(unsigned window) const noexcept;
  void activate(unsigned window) noexcept;
};

}  // namespace charsift::codec
