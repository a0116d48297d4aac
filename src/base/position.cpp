#include "base/position.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "base/utf8.hpp"

namespace charsift {
namespace {

// Counts in bytes, block by block, so that the loop is vectorized: Windows text has a CR in every line.
std::size_t count_lone_returns(std::string_view text) noexcept {
  constexpr std::size_t block = 128;
  std::size_t count = 0, at = std::min(text.find('\r'), text.size());
  for (; at + block < text.size(); at += block) {
    std::uint8_t in_block = 0;
    for (std::size_t i = at; i < at + block; ++i)
      in_block += static_cast<std::uint8_t>(static_cast<int>(text[i] == '\r') & static_cast<int>(text[i + 1] != '\n'));
    count += in_block;
  }
  for (; at < text.size(); ++at) count += text[at] == '\r' && !text.substr(at).starts_with("\r\n") ? 1 : 0;
  return count;
}

}  // namespace

void PositionCounter::advance(std::string_view text) noexcept {
  if (text.empty()) return;
  const bool ends_pair = after_cr_ && text.front() == '\n';
  after_cr_ = text.back() == '\r';
  if (ends_pair) text.remove_prefix(1);

  const std::size_t line_ends = simd::count_byte(text, '\n') + count_lone_returns(text);
  position_.line += line_ends;
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const std::size_t line_start = line_ends == 0 ? 0 : text.rend() - std::find_if(text.rbegin(), text.rend(), ends_line);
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
