#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

#include "base/utf8.hpp"

namespace charsift::repair {

/// The three characters that can be the second byte of a double-byte character, and that also give CSV, JSON or SQL its
/// structure. Quotes, commas, semicolons, tabs and line ends cannot be.
constexpr bool is_syntax(char32_t c) noexcept { return c == '\\' || c == '|' || c == '`'; }

/// Whether a file may have started behind `before`, and then been pasted into another.
constexpr bool starts_field(char32_t before) noexcept {
  return std::u32string_view(U"\n\r\t\"',;|>\uFEFF").find(before) != std::u32string_view::npos;
}

/// Whether the UTF-16 of well-formed `text` has a byte 0A that is no line end in `text` itself.
constexpr bool hides_line_end(std::string_view text) noexcept {
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c > 0xFF && (c >> 8 == '\n' || (c & 0xFF) == '\n')) return true;
  }
  return false;
}

/// Tells a second byte from syntax that only follows a stray first byte. For a line of bytes or of characters.
template <typename Char>
class SyntaxGuard {
 public:
  explicit SyntaxGuard(std::basic_string_view<Char> line) noexcept : line_(line) {}

  /// For a place that `is_syntax`.
  bool may_be_syntax(std::size_t at) {
    if (line_[at] == '\\') return std::u32string_view(U"\"'/bfnrtu0Z").find(unit(at + 1)) != std::u32string_view::npos;
    // As in `café|`, where the last letter of a Western word looks like a first byte.
    if (at >= 3 && is_ascii(unit(at - 3)) && in_range(unit(at - 2), 'a', 'z')) return true;
    std::optional<bool>& known = line_[at] == '|' ? has_bars_ : has_backticks_;
    if (!known) known = stands_alone(line_[at]);
    return *known;
  }

  [[nodiscard]] bool is_doubled_backslash(std::size_t at) const noexcept {
    return unit(at) == '\\' && unit(at + 1) == '\\';
  }

 private:
  [[nodiscard]] char32_t unit(std::size_t at) const noexcept {
    return at < line_.size() ? static_cast<std::make_unsigned_t<Char>>(line_[at]) : U' ';
  }

  [[nodiscard]] bool stands_alone(Char syntax) const noexcept {
    for (std::size_t at = line_.find(syntax); at != line_.npos; at = line_.find(syntax, at + 1)) {
      if (at == 0 || is_ascii(unit(at - 1))) return true;
    }
    return false;
  }

  std::basic_string_view<Char> line_;
  std::optional<bool> has_bars_, has_backticks_;
};

}  // namespace charsift::repair
