#include "report/visible.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "base/quote.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/unicode/width.hpp"

namespace charsift::report {

std::string visible(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    std::string_view valid = valid_utf8_prefix(text);
    text.remove_prefix(valid.size());
    while (!valid.empty()) {
      const char32_t character = take_code_point(valid);
      if (character == '\t' || !unicode::is_invisible(character)) {
        append_utf8(shown, character == '\t' ? ' ' : character);
      } else {
        shown += fmt::format("<U+{:04X}>", static_cast<std::uint32_t>(character));
      }
    }
    if (text.empty()) break;
    shown += "\\x" + hex_bytes(text.substr(0, 1));
    text.remove_prefix(1);
  }
  return shown;
}

}  // namespace charsift::report
