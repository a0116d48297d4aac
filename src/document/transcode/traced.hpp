#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/simd/scan.hpp"
#include "charsift/transcode.hpp"

namespace charsift::transcoding {

/// Wraps a copyable stage that writes text, and finds where in its input a recent fault lies. Tracking positions for
/// each character would slow every document; instead, recent input is kept and replayed when a position is wanted.
template <typename CopyableStage>
class Traced {
 public:
  explicit Traced(const CopyableStage& stage) : now_{stage}, older_{now_}, newer_{now_} {}

  /// Goes on with another stage, whose input starts at `offset`.
  void replace(const CopyableStage& stage, std::uint64_t offset) {
    now_.stage = stage;
    now_.read = stage_offset_ = offset;
    start_span();
  }

  Progress run(std::string_view in, std::span<char> out, bool last) {
    if (now_.written - newer_.start.written >= remembered || newer_.input.size() >= 4 * remembered) start_span();
    const Progress progress = now_.run(in, out, last);
    newer_.input += in.substr(0, progress.read);
    return progress;
  }

  [[nodiscard]] std::uint64_t written() const noexcept { return now_.written; }
  [[nodiscard]] std::uint64_t fault_count() const { return now_.stage.faults().count; }

  [[nodiscard]] Place locate_first_fault() const {
    const ByteRange range = now_.stage.faults().first;
    const std::uint64_t begin = range.begin + stage_offset_;
    const Span& span = begin < newer_.start.read ? older_ : newer_;
    Position position = span.start;
    position.replay(std::string_view(span.input).substr(0, begin - std::min(begin, position.read)));
    return {begin, position.line, input_at(begin, range.size())};
  }

  /// The input that was read between the output before `offset` and the output at it.
  [[nodiscard]] Place locate_output(std::uint64_t offset) const {
    constexpr std::size_t stride = 512;
    const Span& span = offset < newer_.start.written ? older_ : newer_;
    std::string_view rest = span.input;
    Position position = span.start;
    for (Position ahead = position; rest.size() > stride; position = ahead, rest.remove_prefix(stride)) {
      if (ahead.replay(rest.substr(0, stride)); ahead.written + stride > offset) break;
    }
    Place place{position.read, position.line};
    for (; !rest.empty() && position.written <= offset; rest.remove_prefix(1)) {
      const std::uint64_t before = position.written;
      position.replay(rest.substr(0, 1));
      if (position.written > before && position.written <= offset) place = {position.read, position.line};
    }
    place.bytes = input_at(place.offset, position.read - place.offset);
    return place;
  }

 private:
  /// More output than all later stages together hold back.
  static constexpr std::size_t remembered = std::size_t{128} * 1024;

  struct Position {
    CopyableStage stage;
    std::uint64_t read = 0, written = 0, line = 1;

    Progress run(std::string_view in, std::span<char> out, bool last) {
      const Progress progress = stage.run(in, out, last);
      read += progress.read;
      written += progress.written;
      line += simd::count_byte({out.data(), progress.written}, '\n');
      return progress;
    }

    void replay(std::string_view in) {
      char out[4096];
      for (Progress step{Status::output_full, 0, 0}; step.status != Status::input_empty; in.remove_prefix(step.read)) {
        step = run(in, out, false);
      }
    }
  };

  struct Span {
    Position start;
    std::string input;
  };

  void start_span() {
    std::swap(older_, newer_);
    newer_.start = now_;
    newer_.input.clear();
  }

  [[nodiscard]] std::string input_at(std::uint64_t offset, std::uint64_t size) const {
    constexpr std::uint64_t most_shown = 8;
    std::string bytes;
    for (std::uint64_t at = offset; at < offset + std::min(size, most_shown); ++at) {
      const Span& span = at < newer_.start.read ? older_ : newer_;
      if (at - span.start.read < span.input.size()) bytes += span.input[at - span.start.read];
    }
    return bytes;
  }

  Position now_;
  Span older_, newer_;
  std::uint64_t stage_offset_ = 0;
};

}  // namespace charsift::transcoding
