#pragma once

#include <string_view>
#include <vector>

#include "base/ascii.hpp"
#include "base/position.hpp"
#include "base/simd/scan.hpp"
#include "base/whole_text.hpp"
#include "base/word_list.hpp"
#include "charsift/decoder.hpp"

namespace charsift::migration {

/// Joining and re-saving files can leave several byte order marks at the start.
inline std::string_view without_marks(std::string_view text) {
  while (take_prefix(text, byte_order_mark(Encoding::utf_8))) {
  }
  return text;
}

/// The parts of `text` between `separator`s, empty ones included, as views into it.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separator = "/") {
  std::vector<std::string_view> parts;
  do parts.push_back(take_until(text, separator));
  while (take_prefix(text, separator));
  return parts;
}

/// The lines that are not empty, whichever of CR and LF ends them.
inline std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!(text = trim_start(text, "\r\n")).empty()) lines.push_back(take_until(text, "\r\n"));
  return lines;
}

}  // namespace charsift::migration
