#include "base/position.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "base/utf8.hpp"

namespace charsift {

void PositionCounter::advance(std::string_view text) noexcept {
  if (text.empty()) return;
  const bool ends_pair = after_cr_ && text.front() == '\n';
  after_cr_ = text.back() == '\r';
  if (ends_pair) text.remove_prefix(1);

  const std::size_t line_feeds = simd::count_byte(text, '\n');
  position_.line += line_feeds;
  std::size_t line_start = line_feeds == 0 ? 0 : text.rfind('\n') + 1;
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (text.substr(at).starts_with("\r\n")) continue;
    ++position_.line;
    line_start = std::max(line_start, at + 1);
  }
  if (line_start > 0) position_.column = 1;
  text.remove_prefix(line_start);
  position_.column += text.size() - std::ranges::count_if(text, is_utf8_trail);
}

Position PositionFinder::at(std::size_t offset) noexcept {
  if (offset < counted_) {
    counted_ = 0;
    counter_ = PositionCounter(start_);
  }
  counter_.advance(text_.substr(counted_, offset - counted_));
  counted_ = offset;
  return counter_.position();
}

}  // namespace charsift
