#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::fixing {

/// In Shift_JIS, GBK and Big5, the second byte of a character can equal `\`, `|`, `^` or `~`. Returns `bytes` with a
/// letter in place of each of those, so that a scanner does not take it for syntax. The result may lie in `storage`.
/// `legacy` is the encoding of the bytes that are not UTF-8, and is detected if empty.
[[nodiscard]] std::string_view without_false_syntax(std::string_view bytes, std::optional<Encoding> legacy,
                                                    std::string& storage);

}  // namespace charsift::fixing
