#include "document/sniffer.hpp"

#include <algorithm>

namespace charsift::sniffing {

void Sniffer::feed(std::string_view& in, bool last) {
  constexpr std::size_t step = 65536;
  // Dropping only when it frees half the buffer keeps the copying linear.
  if (const std::uint64_t unneeded = std::min(offset_, inquiry_.needed_from()) - base_; unneeded > held_.size() / 2) {
    held_.erase(0, unneeded);
    base_ += unneeded;
  }
  // Until the head is read, take little: a declared document may need no more than that.
  const std::string_view taken = in.substr(0, inquiry_.started() ? step : 1024);
  held_ += taken;
  in.remove_prefix(taken.size());
  inquiry_.advance(held_, base_, last && in.empty());
  offset_ = std::max<std::uint64_t>(offset_, inquiry_.bom_size());
}

std::string_view Sniffer::ready() const noexcept {
  const std::string_view waiting = std::string_view(held_).substr(offset_ - base_);
  if (ready_is_ascii()) return waiting.substr(0, inquiry_.ascii_end() - offset_);
  return inquiry_.settled() ? waiting : std::string_view{};
}

}  // namespace charsift::sniffing
