#pragma once

#include "codec/flat_tables.hpp"
#include "codec/handlers.hpp"
#include "simd/convert.hpp"
#include "simd/iso_2022_jp.hpp"

// Which kernel takes the valid runs of each handler. Where there is none, the cursor stays and the handler does it all.
namespace charsift::codec {

template <typename Handler, typename... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<Handler, Candidates> || ...);

constexpr simd::Form utf16_form(bool big_endian) noexcept {
  return big_endian ? simd::Form::utf16be : simd::Form::utf16le;
}

template <typename Handler>
void decode_valid_run(Handler& handler, Encoding encoding, simd::Form to, simd::Cursor& cursor) noexcept {
  if constexpr (is_one_of<Handler, SingleByte>) {
    simd::decode_single_byte(single_byte_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, Gb18030>) {
    simd::decode_double_byte(decoding_table(Encoding::gb18030), to, cursor);
  } else if constexpr (is_one_of<Handler, Big5, EucJp, EucKr>) {
    simd::decode_double_byte(decoding_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, ShiftJis>) {
    simd::decode_shift_jis(decoding_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, Utf8>) {
    simd::convert_unicode(simd::Form::utf8, to, cursor);
  } else if constexpr (is_one_of<Handler, Utf16>) {
    simd::convert_unicode(utf16_form(handler.big_endian), to, cursor);
  } else if constexpr (is_one_of<Handler, Iso2022Jp>) {
    const char* const start = cursor.in;
    if (handler.set() == Iso2022Jp::ascii) simd::copy_unshifted_ascii(to, cursor);
    if (handler.set() == Iso2022Jp::two_byte) simd::decode_jis_pairs(decoding_table(Encoding::euc_jp), to, cursor);
    if (cursor.in != start) handler.mode = handler.set();
  }
}

template <typename Handler>
void encode_valid_run(const Handler& handler, Encoding encoding, simd::Cursor& cursor) noexcept {
  if constexpr (is_one_of<Handler, SingleByte>) {
    simd::encode_single_byte(encoding_table(encoding), cursor);
  } else if constexpr (is_one_of<Handler, Gb18030, Big5, EucJp, EucKr, ShiftJis>) {
    simd::encode_double_byte(encoding_table(encoding), cursor);
  } else if constexpr (is_one_of<Handler, Utf8, Replacement>) {
    simd::convert_unicode(simd::Form::utf8, simd::Form::utf8, cursor);
  } else if constexpr (is_one_of<Handler, Utf16>) {
    simd::convert_unicode(simd::Form::utf8, utf16_form(handler.big_endian), cursor);
  } else if constexpr (is_one_of<Handler, Iso2022Jp>) {
    if (handler.mode == Iso2022Jp::ascii) simd::copy_unshifted_ascii(simd::Form::utf8, cursor);
    if (handler.mode == Iso2022Jp::two_byte) simd::encode_jis_pairs(encoding_table(Encoding::euc_jp), cursor);
  }
}

/// Decides when the loops turn to a kernel, so that input which the kernels keep refusing is not slowed by them.
class Pace {
 public:
  /// Whether to try a kernel before the handler's next step.
  bool wants_kernel() noexcept {
    if (rest_ == 0) return true;
    --rest_;
    return false;
  }

  [[nodiscard]] bool wary() const noexcept { return wary_; }
  void kernel_read(std::size_t size) noexcept { wary_ = size < 512; }

  /// Characters that no table holds come in crowds, with single spaces or signs between them.
  void handler_took_rare_character() noexcept { rest_ = 2; }

 private:
  unsigned rest_ = 0;
  bool wary_ = false;
};

}  // namespace charsift::codec
