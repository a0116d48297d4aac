#pragma once

#include "base/compiler.hpp"
#include "base/simd/convert.hpp"
#include "base/simd/iso_2022_jp.hpp"
#include "text/codec/flat_tables.hpp"
#include "text/codec/handlers.hpp"

// Which kernel takes the valid runs of each handler. Where there is none, the cursor stays and the handler does it all.
namespace charsift::codec {

template <typename Handler, typename... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<Handler, Candidates> || ...);

template <typename Handler>
inline constexpr bool is_web_handler =
    is_one_of<Handler, SingleByte, Gb18030, Big5, EucJp, EucKr, ShiftJis, Iso2022Jp, Utf8, Utf16, Utf32, Replacement>;

constexpr simd::Form utf16_form(bool big_endian) noexcept {
  return big_endian ? simd::Form::utf16be : simd::Form::utf16le;
}

template <typename Handler>
CHARSIFT_ALWAYS_INLINE inline void decode_valid_run(Handler& handler, Encoding encoding, simd::Form to,
                                                    simd::Cursor& cursor) noexcept {
  if constexpr (is_one_of<Handler, SingleByte>) {
    simd::decode_single_byte(single_byte_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, Gb18030>) {
    simd::decode_gb18030(decoding_table(Encoding::gb18030), gb18030_long_forms, to, cursor);
  } else if constexpr (is_one_of<Handler, EucJp>) {
    simd::decode_euc_jp(decoding_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, Big5, EucKr>) {
    simd::decode_double_byte(decoding_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, ShiftJis>) {
    simd::decode_shift_jis(decoding_table(encoding), to, cursor);
  } else if constexpr (is_one_of<Handler, Utf8>) {
    simd::convert_unicode(simd::Form::utf8, to, cursor);
  } else if constexpr (is_one_of<Handler, Utf16>) {
    simd::convert_unicode(utf16_form(handler.big_endian), to, cursor);
  } else if constexpr (is_one_of<Handler, Iso2022Jp>) {
    if (handler.set() != Iso2022Jp::ascii && handler.set() != Iso2022Jp::two_byte) return;
    const char* const start = cursor.in;
    bool pairs = handler.set() == Iso2022Jp::two_byte;
    simd::decode_iso_2022_jp(decoding_table(Encoding::euc_jp), pairs, to, cursor);
    if (cursor.in != start) handler.mode = pairs ? Iso2022Jp::two_byte : Iso2022Jp::ascii;
  } else if constexpr (requires { handler.decode_run(to, cursor); }) {
    handler.decode_run(to, cursor);
  }
}

template <typename Handler>
CHARSIFT_ALWAYS_INLINE inline void encode_valid_run(Handler& handler, Encoding encoding,
                                                    simd::Cursor& cursor) noexcept {
  if constexpr (is_one_of<Handler, SingleByte>) {
    simd::encode_single_byte(encoding_table(encoding), single_byte_table(encoding).extends_latin1, cursor);
  } else if constexpr (is_one_of<Handler, Gb18030, Big5, EucJp, EucKr, ShiftJis>) {
    simd::encode_double_byte(encoding_table(encoding), cursor);
  } else if constexpr (is_one_of<Handler, Utf8, Replacement>) {
    simd::convert_unicode(simd::Form::utf8, simd::Form::utf8, cursor);
  } else if constexpr (is_one_of<Handler, Utf16>) {
    simd::convert_unicode(simd::Form::utf8, utf16_form(handler.big_endian), cursor);
  } else if constexpr (is_one_of<Handler, Iso2022Jp>) {
    if (handler.mode == Iso2022Jp::roman) return;
    bool pairs = handler.mode == Iso2022Jp::two_byte;
    simd::encode_iso_2022_jp(encoding_table(Encoding::euc_jp), pairs, cursor);
    handler.mode = pairs ? Iso2022Jp::two_byte : Iso2022Jp::ascii;
  }
}

/// Decides when the loops turn to a kernel, so that input which the kernels keep refusing is not slowed by them.
class Pace {
 public:
  /// Long forms that no table holds come in crowds with a few other characters between them. A character that
  /// was only cut by the end of a chunk says nothing about what follows.
  void handler_took(bool was_cut, bool is_long) noexcept {
    if (was_cut) {
      wary_ = false;
    } else if (is_long) {
      handler_turns_ = 8;
    } else if (handler_turns_ > 0) {
      --handler_turns_;
    }
  }
  void kernel_took(std::size_t size) noexcept { wary_ = size < 512; }

  [[nodiscard]] bool wants_kernel() const noexcept { return handler_turns_ == 0; }
  [[nodiscard]] bool wary() const noexcept { return wary_; }

 private:
  unsigned handler_turns_ = 0;
  bool wary_ = true;
};

}  // namespace charsift::codec
