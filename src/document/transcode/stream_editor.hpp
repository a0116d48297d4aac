#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "base/edit.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::transcoding {

/// Holds a stream of text back for long enough that edits can still be made in it.
class StreamEditor {
 public:
  /// An edit may be found only at the end of its tag.
  static constexpr std::size_t lag = 2 * markup::TagReader::longest_tag;

  void hold(std::string_view text) { held_ += text; }
  /// From `offset` in the stream on, which is within the last `lag` bytes before the latest text.
  [[nodiscard]] std::string_view held_from(std::uint64_t offset) const {
    return std::string_view(held_).substr(offset - held_offset_);
  }
  /// Whether `release` will give anything. Releasing in large steps keeps the copying linear for small chunks.
  [[nodiscard]] bool is_due(bool last) const noexcept { return last || held_.size() >= 2 * lag; }

  /// In any order; edits must not overlap.
  void add(Edit edit);
  /// The edited text that is now final, valid until the next call.
  std::string_view release(bool last);
  /// Where recent output stood in the input.
  [[nodiscard]] std::uint64_t input_offset(std::uint64_t output_offset) const noexcept;

 private:
  /// From `output` on, the output is the input from `input` on.
  struct Alignment {
    std::uint64_t output, input;
  };

  std::deque<Edit> edits_;
  std::deque<Alignment> alignments_{{0, 0}};
  std::string held_, output_;
  std::uint64_t held_offset_ = 0, written_ = 0;
};

}  // namespace charsift::transcoding
