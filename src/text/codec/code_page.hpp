#pragma once

#include <cstdint>

#include "base/simd/convert.hpp"
#include "text/codec/step.hpp"

namespace charsift::codec {

/// The handler of a single-byte encoding beyond the web. Its lower half need not be ASCII.
class CodePage {
 public:
  CodePage(Encoding encoding, EbcdicNewline newline) noexcept;

  [[nodiscard]] Step decode(std::string_view bytes, bool at_end) const noexcept;
  [[nodiscard]] Encoded encode(char32_t code_point) const noexcept;

  /// These take valid text for as long as they can, as the kernels do.
  void decode_run(simd::Form to, simd::Cursor& cursor) const noexcept;
  void encode_run(simd::Cursor& cursor) const noexcept;

  struct Tables;

 private:
  /// From a byte of the stream to its place in the tables, or back.
  [[nodiscard]] std::uint8_t swap_newline(std::uint8_t byte) const noexcept {
    return swaps_newline_ && (byte == 0x15 || byte == 0x25) ? byte ^ 0x30 : byte;
  }

  const Tables* tables_;
  bool swaps_newline_;
};

}  // namespace charsift::codec
