#include "text/restore/offset_map.hpp"

#include <algorithm>

namespace charsift::restore {

std::uint64_t OffsetMap::add(ByteRange input, std::size_t replacement_size) {
  const Entry last = entries_.empty() ? Entry{} : entries_.back();
  const std::uint64_t output = last.output + last.output_size + (input.begin - last.input - last.input_size);
  entries_.push_back(
      {output, input.begin, static_cast<std::uint32_t>(replacement_size), static_cast<std::uint32_t>(input.size())});
  return output;
}

std::uint64_t OffsetMap::input_of(std::uint64_t offset, bool is_end) const noexcept {
  const auto next = is_end ? std::ranges::lower_bound(entries_, offset, {}, &Entry::output)
                           : std::ranges::upper_bound(entries_, offset, {}, &Entry::output);
  if (next == entries_.begin()) return offset;
  const Entry& entry = *std::prev(next);
  const std::uint64_t output_end = entry.output + entry.output_size, input_end = entry.input + entry.input_size;
  return offset >= output_end ? input_end + (offset - output_end) : is_end ? input_end : entry.input;
}

ByteRange OffsetMap::input_of(ByteRange output) const noexcept {
  return {input_of(output.begin, false), input_of(output.end, true)};
}

void OffsetMap::forget_before(std::uint64_t output_offset) {
  while (entries_.size() > 1 && entries_[1].output < output_offset) entries_.pop_front();
}

}  // namespace charsift::restore
