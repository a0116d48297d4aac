#pragma once

#include "base/simd/convert.hpp"

// ISO-2022-JP on the terms of convert.hpp, for text that only goes back and forth between ASCII and JIS X 0208. `pairs`
// says which of the two is in force, before and after. An escape is taken only with a character on each side of it. The
// pairs are EUC-JP's without their top bits, so these use that encoding's tables.
namespace charsift::simd {

void decode_iso_2022_jp(const FlatTable& euc_jp, bool& pairs, Form to, Cursor& cursor) noexcept;
void encode_iso_2022_jp(const FlatTable& euc_jp, bool& pairs, Cursor& cursor) noexcept;

}  // namespace charsift::simd
