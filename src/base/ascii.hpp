#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

// ASCII-only character tests and string helpers: unlike <cctype>, they ignore the locale.
namespace charsift {

/// https://infra.spec.whatwg.org/#ascii-whitespace
inline constexpr std::string_view ascii_whitespace = "\t\n\f\r ";

constexpr std::uint8_t byte_at(std::string_view bytes, std::size_t index) noexcept {
  return static_cast<std::uint8_t>(bytes[index]);
}

constexpr bool in_range(std::uint32_t value, std::uint32_t low, std::uint32_t high) noexcept {
  return value - low <= high - low;
}

constexpr bool is_ascii(std::uint32_t value) noexcept { return value < 0x80; }
constexpr bool is_space(char c) noexcept { return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r'; }
constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_alpha(char c) noexcept { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_alnum(char c) noexcept { return is_digit(c) || is_alpha(c); }
constexpr char to_lower(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

inline std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

constexpr bool equals_any_case(std::string_view left, std::string_view right) noexcept {
  return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

constexpr bool starts_with_any_case(std::string_view text, std::string_view prefix) noexcept {
  return equals_any_case(text.substr(0, prefix.size()), prefix);
}

constexpr std::string_view trim_start(std::string_view text, std::string_view set = ascii_whitespace) noexcept {
  return text.substr(std::min(text.find_first_not_of(set), text.size()));
}

constexpr std::string_view trim_end(std::string_view text, std::string_view set = ascii_whitespace) noexcept {
  return text.substr(0, text.find_last_not_of(set) + 1);
}

constexpr std::string_view trim(std::string_view text, std::string_view set = ascii_whitespace) noexcept {
  return trim_end(trim_start(text, set), set);
}

/// Removes and returns the start of `text`, up to the first byte of `stops` or the end.
constexpr std::string_view take_until(std::string_view& text, std::string_view stops) noexcept {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

/// Removes `prefix` from the start of `text` if it is there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) noexcept {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace charsift
