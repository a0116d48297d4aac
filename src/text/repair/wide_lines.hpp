#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

// Lines of UTF-16 among other text, as `>>` leaves them in Windows PowerShell. Their NUL bytes give them away.
namespace charsift::repair {

struct WideLines {
  ByteRange range;
  Encoding encoding = Encoding::utf_16le;
  bool was_read_as_western = false;  ///< Each of their bytes has become a character of windows-1252.
};

/// In order. `open` are those that ended where `window` starts, and that may go on.
[[nodiscard]] std::vector<WideLines> find_wide_lines(std::string_view window, bool last,
                                                     const std::optional<WideLines>& open = std::nullopt);

/// As UTF-8, without byte order marks at the starts of lines.
[[nodiscard]] std::string decode_wide_lines(std::string_view bytes, const WideLines& lines);

}  // namespace charsift::repair
