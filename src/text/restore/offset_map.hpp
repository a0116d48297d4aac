#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "charsift/repair.hpp"

namespace charsift::restore {

/// From offsets in a stage's output to those in its input.
class OffsetMap {
 public:
  /// For each change, in order. Returns where its replacement starts in the output.
  std::uint64_t add(ByteRange input, std::size_t replacement_size);
  /// An end that lies inside a replacement goes to the end of what was replaced.
  [[nodiscard]] ByteRange input_of(ByteRange output) const noexcept;
  /// Frees what only earlier offsets need.
  void forget_before(std::uint64_t output_offset);

 private:
  struct Entry {
    std::uint64_t output, input;
    std::uint32_t output_size, input_size;
  };
  [[nodiscard]] std::uint64_t input_of(std::uint64_t offset, bool is_end) const noexcept;

  std::deque<Entry> entries_;
};

inline void note(Places& places, std::uint64_t offset, std::uint64_t line) noexcept {
  if (places.count++ == 0) places = {1, offset, line};
}

}  // namespace charsift::restore
