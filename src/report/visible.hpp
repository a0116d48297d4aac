#pragma once

#include <string>
#include <string_view>

namespace charsift::report {

/// `text` with invisible characters as `<U+FEFF>`, tabs as spaces, and bytes that are not UTF-8 as `\xNN`.
[[nodiscard]] std::string visible(std::string_view text);

}  // namespace charsift::report
