#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "text/codec/multi_byte.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// The handler of the ISO 2022 encodings beyond the web: KR (RFC 1557), CN and CN-EXT (RFC 1922), JP-1 (RFC 2237), JP-2
/// (RFC 1554), JP-3, JP-2004 and JP-EXT.
///
/// An escape sequence puts a character set into one of four slots. Bytes are read in slot 0, or from SO to SI in
/// slot 1. ESC N and ESC O take one character from slots 2 and 3.
class Iso2022 {
 public:
  enum class Set : std::uint8_t;

  explicit Iso2022(Encoding encoding) noexcept;

  Step decode(std::string_view bytes, bool at_end) noexcept;
  Encoded encode(char32_t code_point) noexcept;
  Encoded finish() noexcept;

  struct State {
    HeldCharacters held;
    std::array<Set, 4> slots;
    bool shifted_out;
    std::uint8_t position;  // See `emit_next`.
  } state{};

 private:
  Step decode_escape(std::string_view bytes, bool at_end) noexcept;
  /// `skipped` is the size of the single shift that `bytes` start with.
  Step decode_in(Set set, std::string_view bytes, std::uint8_t skipped) noexcept;

  bool write_in(Set set, char32_t code_point, Encoded& encoded) noexcept;
  void write_code(Set set, std::uint32_t code, Encoded& encoded) noexcept;
  void write_jis_x_0213(std::uint32_t code, Encoded& encoded) noexcept;
  void flush_held(Encoded& encoded) noexcept;
  void designate(Set set, Encoded& encoded) noexcept;
  void invoke(Set set, Encoded& encoded) noexcept;
  [[nodiscard]] bool has(Set set) const noexcept;

  Encoding encoding_;
  std::span<const Set> sets_;  // In the order in which the encoder tries them.
};

}  // namespace charsift::codec
