#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "charsift/decoder.hpp"
#include "core/ascii.hpp"
#include "simd/scan.hpp"

namespace charsift::migration {

inline bool is_valid_utf8(std::string_view bytes) { return valid_utf8_prefix(bytes).size() == bytes.size(); }
inline bool is_all_ascii(std::string_view bytes) { return simd::ascii_prefix(bytes) == bytes.size(); }

/// Joining and re-saving files can leave several byte order marks at the start.
inline std::string_view without_marks(std::string_view text) {
  while (take_prefix(text, byte_order_mark(Encoding::utf_8))) {
  }
  return text;
}

/// For offsets that do not decrease.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text)
      : text_(text), line_end_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  std::uint64_t line_at(std::uint64_t offset) {
    line_ += simd::count_byte(text_.substr(counted_, offset - counted_), line_end_);
    counted_ = offset;
    return line_;
  }

 private:
  std::string_view text_;
  char line_end_;
  std::uint64_t counted_ = 0, line_ = 1;
};

inline std::uint64_t line_at(std::string_view text, std::uint64_t offset) { return LineCounter(text).line_at(offset); }

/// The parts of `text` between `separator`s, empty ones included, as views into it.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separator = "/") {
  std::vector<std::string_view> parts;
  do parts.push_back(take_until(text, separator));
  while (take_prefix(text, separator));
  return parts;
}

/// Whether `word` is in a list that spaces separate, in any case.
constexpr bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = 0; at + word.size() <= list.size();) {
    const std::size_t end = std::min(list.find(' ', at), list.size());
    if (end - at == word.size() && equals_any_case(list.substr(at, end - at), word)) return true;
    at = end + 1;
  }
  return false;
}

}  // namespace charsift::migration
