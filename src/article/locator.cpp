#include "article/locator.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "simd/scan.hpp"

namespace charsift::article {

Position Locator::at(const char* place) noexcept {
  const auto offset = static_cast<std::size_t>(place - text_.data());
  if (offset < offset_) {
    offset_ = 0;
    position_ = start_;
  }
  std::string_view passed = text_.substr(offset_, offset - offset_);
  const std::size_t line_feeds = simd::count_byte(passed, '\n');
  position_.line += line_feeds;
  std::size_t line_start = line_feeds == 0 ? 0 : passed.rfind('\n') + 1;
  for (std::size_t at = passed.find('\r'); at != std::string_view::npos; at = passed.find('\r', at + 1)) {
    if (text_.substr(offset_ + at).starts_with("\r\n")) continue;
    ++position_.line;
    line_start = std::max(line_start, at + 1);
  }
  if (line_start > 0) position_.column = 1;
  passed.remove_prefix(line_start);
  position_.column += passed.size() - std::ranges::count_if(passed, is_utf8_trail);
  offset_ = offset;
  return position_;
}

}  // namespace charsift::article
