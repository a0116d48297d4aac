#pragma once

#include "base/simd/convert.hpp"
#include "charsift/encoding.hpp"

// The kernels' tables. Each is derived from its handler on first use, into static storage that costs nothing until
// then, and holds only what needs no judgement: no errors, nothing beyond U+FFFF, and no characters that read back as
// others.
namespace charsift::codec {

/// For an encoding that `is_web_single_byte`.
const simd::SingleByteTable& single_byte_table(Encoding encoding) noexcept;

/// For gb18030, Big5, EUC-JP, Shift_JIS and EUC-KR.
const simd::FlatTable& decoding_table(Encoding encoding) noexcept;

/// gb18030's four-byte forms below U+10000, by pointer.
const simd::FlatTable& gb18030_long_forms() noexcept;

/// For the encodings of `decoding_table`, GBK, and the web's single-byte encodings.
const simd::FlatTable& encoding_table(Encoding encoding) noexcept;

}  // namespace charsift::codec
