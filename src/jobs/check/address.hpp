#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/ascii.hpp"
#include "base/hex.hpp"

namespace charsift::checking {

constexpr bool is_unsafe_in_url(char c) {
  return static_cast<std::uint8_t>(c) <= ' ' || c == '"' || c == '<' || c == '>' || c == '\\' || c == '^' || c == '`' ||
         c == '|' || c == '\x7F';
}

/// Whether it has an unsafe character, or a `%` that starts no escape. Few have, so the loop has no branch.
inline bool is_suspect_url(std::string_view url) {
  constexpr unsigned unsafe = 1, not_hex = 2, percent = 4;
  static constexpr auto kinds = [] {
    std::array<std::uint8_t, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      table[byte] = (is_unsafe_in_url(c) ? unsafe : 0) | (is_hex_digit(c) ? 0 : not_hex) | (c == '%' ? percent : 0);
    }
    return table;
  }();
  unsigned faults = 0, last = 0, last_two = 0;
  for (const char c : url) {
    const unsigned kind = kinds[static_cast<std::uint8_t>(c)];
    faults |= kind & (unsafe | (last_two & percent) >> 1);
    last_two = kind | last;
    last = kind;
  }
  return (faults | (last_two & percent)) != 0;
}

/// Whether a URL is relative, or of a scheme that is percent-encoded. `javascript:`, `data:` and `tel:` are written
/// freely.
inline bool is_address(std::string_view url) {
  const std::size_t end = url.find_first_of(":/?#");
  if (end == std::string_view::npos || url[end] != ':') return true;
  const std::string scheme = lowercase(url.substr(0, end));
  return scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "mailto";
}

}  // namespace charsift::checking
