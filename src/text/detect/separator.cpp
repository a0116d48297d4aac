#include "text/detect/separator.hpp"

#include <algorithm>
#include <bitset>

#include "base/ascii.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {

std::optional<char> find_high_separator(std::string_view bytes) noexcept {
  constexpr std::string_view usual_separators = "\xA6\xA7\xAC\xFE";
  constexpr std::size_t least_rows = 3, most_rows = 32, least_followers = 3;
  const std::size_t first = next_high_byte(bytes, 0);
  if (first == bytes.size() || usual_separators.find(bytes[first]) == usual_separators.npos) return std::nullopt;
  const char separator = bytes[first];

  std::string_view rest = bytes.substr(first);
  const std::string_view header = rest.substr(0, rest.find_first_of("\r\n"));
  const auto in_each_row = std::ranges::count(header, separator);
  const auto is_other_high = [separator](char byte) { return (byte & 0x80) != 0 && byte != separator; };
  if (in_each_row < 2 || std::ranges::any_of(header, is_other_high)) return std::nullopt;

  std::size_t rows = 0, full_rows = 0;
  std::bitset<256> followers;
  bool touches_digit = false;
  while (rows < most_rows && !(rest = trim_start(rest)).empty()) {
    const std::string_view row = take_until(rest, "\r\n");
    ++rows;
    full_rows += std::ranges::count(row, separator) == in_each_row ? 1 : 0;
    for (std::size_t at = 1; at + 1 < row.size(); ++at) {
      if (row[at] != separator) continue;
      followers.set(byte_at(row, at + 1));
      touches_digit = touches_digit || is_digit(row[at - 1]) || is_digit(row[at + 1]);
    }
  }
  // A log that repeats its words has few bytes behind the letter. FE is also the common ş, which no digit touches.
  const bool is_letter = followers.count() < least_followers || (separator == '\xFE' && !touches_digit);
  const bool is_table = full_rows >= least_rows && full_rows * 4 >= rows * 3;
  return is_table && !is_letter ? std::optional(separator) : std::nullopt;
}

}  // namespace charsift::detection
