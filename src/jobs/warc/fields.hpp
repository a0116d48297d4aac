#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/ascii.hpp"

// The `Name: value` lines that WARC and HTTP headers share.
namespace charsift::warc {

/// Of a record's header, and of an HTTP header.
inline constexpr std::size_t max_header_size = 256 << 10;

/// Calls `take(name, value)` for each line up to an empty one; a line without a colon has no name. Lines end in LF or
/// CR LF, and a folded value keeps its line breaks. Returns the size of it all, or nothing if no empty line comes.
template <typename Take>
std::optional<std::size_t> read_fields(std::string_view bytes, Take take) {
  for (std::size_t at = 0, end = 0; (end = bytes.find('\n', at)) != bytes.npos; at = end + 1) {
    if (end == at || (end == at + 1 && bytes[at] == '\r')) return end + 1;
    while (end + 1 < bytes.size() && (bytes[end + 1] == ' ' || bytes[end + 1] == '\t')) {
      end = bytes.find('\n', end + 1);
      if (end == bytes.npos) return std::nullopt;
    }
    const std::string_view line = bytes.substr(at, end - at);
    const std::size_t colon = line.find(':');
    if (colon == line.npos) {
      take(std::string_view{}, line);
    } else {
      std::string_view name = line.substr(0, colon);
      while (!name.empty() && is_space(name.back())) name.remove_suffix(1);
      take(name, line.substr(colon + 1));
    }
  }
  return std::nullopt;
}

/// Digits and nothing else, but for white space around them.
inline std::optional<std::uint64_t> read_number(std::string_view text, int base = 10) {
  text = trim(text);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace charsift::warc
