#pragma once

#include "simd/convert.hpp"

// The runs between the escapes of ISO-2022-JP, on the terms of convert.hpp. Its pairs are EUC-JP's without their top
// bits, so it uses that encoding's tables.
namespace charsift::simd {

/// ASCII other than ESC, SO and SI, which is the same in both directions.
void copy_unshifted_ascii(Form to, Cursor& cursor) noexcept;

void decode_jis_pairs(const FlatTable& euc_jp, Form to, Cursor& cursor) noexcept;
void encode_jis_pairs(const FlatTable& euc_jp, Cursor& cursor) noexcept;

}  // namespace charsift::simd
