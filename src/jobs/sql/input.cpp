#include "jobs/sql/input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/simd/scan.hpp"
#include "jobs/sql/report.hpp"

namespace charsift::sql {

void Input::read_more() {
  constexpr std::size_t longest_row = 1 << 30;  // No server takes a longer one.
  if (held_.size() > longest_row) fail(position_, "a row or statement is longer than 1 GiB");
  // A long token is scanned anew after each read, so reads grow with it.
  std::size_t size = held_.size();
  held_.resize(size + std::max<std::size_t>(1 << 17, (size - position_) / 8));
  while (size < held_.size() && !has_ended_) {
    const std::size_t count = read_({held_.data() + size, held_.size() - size});
    has_ended_ = count == 0;
    size += count;
  }
  held_.resize(size);
}

void Input::release() {
  line_at(position_);
  released_ += position_;
  held_.erase(0, position_);
  position_ = counted_ = 0;
}

std::uint64_t Input::line_at(std::size_t offset) noexcept {
  const auto [from, to] = std::minmax(counted_, offset);
  const std::size_t lines = simd::count_byte(text().substr(from, to - from), '\n');
  line_ = offset < counted_ ? line_ - lines : line_ + lines;
  counted_ = offset;
  return line_;
}

void Input::fail(std::size_t offset, std::string_view cause) {
  throw DumpError(fmt::format("line {}, offset {}: {}", line_at(offset), dump_offset(offset), cause));
}

}  // namespace charsift::sql
