#include "cli/messages.hpp"

#include <fmt/format.h>

#include "base/quote.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "os/process.hpp"

namespace charsift::cli {
namespace {

// Also those that reorder or break the line that they stand in.
constexpr bool is_control(char32_t character) {
  return character < 0x20 || in_range(character, 0x7F, 0x9F) || character == 0x061C ||
         in_range(character, 0x200E, 0x200F) || in_range(character, 0x2028, 0x202E) ||
         in_range(character, 0x2066, 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    std::string_view rest = valid_utf8_prefix(text.substr(0, 4));
    const char32_t character = rest.empty() ? 0 : take_code_point(rest);
    const std::string_view bytes = text.substr(0, utf8_size(character));
    shown += is_control(character) ? "\\x" + hex_bytes(bytes, "\\x") : std::string(bytes);
    text.remove_prefix(bytes.size());
  }
  return shown;
}

std::string message_line(std::string_view message) { return "charsift: " + printable(message) + '\n'; }

void say(std::string_view message) { os::write_standard_error(message_line(message)); }

std::string describe(char32_t character) {
  std::string text = fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
  const bool invisible =
      in_range(character, 0x200B, 0x200D) || in_range(character, 0x2060, 0x206F) || character == 0xFEFF;
  if (is_control(character) || invisible) return text;
  append_utf8(text += " (", character);
  return text + ')';
}

std::string describe(const Place& place) {
  std::string position = fmt::format("offset {}, line {}", place.offset, place.line);
  if (place.bytes.empty()) return position;
  return fmt::format("{} (byte{} {})", position, place.bytes.size() == 1 ? "" : "s", hex_bytes(place.bytes));
}

}  // namespace charsift::cli
