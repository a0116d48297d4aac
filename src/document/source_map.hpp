#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/drain.hpp"
#include "base/position.hpp"
#include "base/simd/scan.hpp"
#include "charsift/finding.hpp"

// The map from text back to the bytes that it came from. Keeping one while decoding would slow every document; instead
// the bytes are run through a copy of the stage again when a place is wanted.
namespace charsift::loading {

/// A copyable stage that writes text, and how far it has come.
template <typename CopyableStage>
struct StageCursor {
  CopyableStage stage;
  std::uint64_t start = 0;  ///< Where the stage's own input starts.
  std::uint64_t read = start, written = 0;
  PositionCounter lines{};

  Progress run(std::string_view in, std::span<char> out, bool last) {
    const Progress progress = stage.run(in, out, last);
    read += progress.read;
    written += progress.written;
    lines.advance({out.data(), progress.written});
    return progress;
  }
};

/// The offsets asked for must not fall.
template <typename CopyableStage>
class SourceMap {
 public:
  /// `input` is what `from` has yet to read. Where the stage stops at a fault, the text has `fault_size` bytes.
  SourceMap(StageCursor<CopyableStage> from, std::string_view input, std::size_t fault_size)
      : now_(std::move(from)), input_(input), base_(now_.read), fault_size_(fault_size) {
    latest_ = {{base_, base_}, {now_.written, now_.written}, now_.lines.line()};
  }

  /// The bytes that gave the text at `offset`. Text before the start is taken to be its own bytes.
  ByteRange source_of(std::uint64_t offset) {
    if (offset < latest_.text.begin && now_.read == base_) return {offset, offset + 1};
    // Long steps are tried on a copy, and stop short enough for single bytes to find where a character starts.
    for (std::size_t stride = 4096; stride >= 16;) {
      if (now_.written + stride <= offset && rest().size() > stride) {
        SourceMap ahead = *this;
        ahead.feed(stride);
        if (ahead.now_.written + 16 <= offset) {
          *this = std::move(ahead);
          continue;
        }
      }
      stride /= 2;
    }
    while (now_.written <= offset && step(1)) {
    }
    if (now_.written <= offset) return {latest_.bytes.end, now_.read};
    // Only bytes that are read again after an error come out several characters at once, and those are ASCII.
    const bool is_inside = latest_.is_ascii && offset > latest_.text.begin;
    return {is_inside ? latest_.bytes.end - (latest_.text.end - offset) : latest_.bytes.begin, latest_.bytes.end};
  }

  /// That of the text last asked for.
  [[nodiscard]] std::uint64_t line() const noexcept { return latest_.line; }

  /// The line that the byte at `offset` stands in.
  std::uint64_t line_of_byte(std::uint64_t offset) {
    feed(offset - std::min(offset, now_.read));
    return now_.lines.line();
  }

 private:
  struct Output {
    ByteRange bytes, text;
    std::uint64_t line = 1;
    bool is_ascii = false;
  };

  [[nodiscard]] std::string_view rest() const { return input_.substr(now_.read - base_); }

  void feed(std::uint64_t size) {
    for (const std::uint64_t end = now_.read + size; now_.read < end && step(end - now_.read);) {
    }
  }

  /// Returns false once the input has ended and all text is out.
  bool step(std::uint64_t most) {
    char out[4096];
    const std::string_view in = rest().substr(0, most);
    const std::uint64_t line = now_.lines.line(), before = now_.written;
    const Progress progress = now_.run(in, out, in.empty());
    if (progress.written > 0) {
      const bool is_ascii = simd::ascii_prefix({out, progress.written}) == progress.written;
      latest_ = {{latest_.bytes.end, now_.read}, {before, now_.written}, line, is_ascii};
    }
    if (progress.status == Status::malformed) {
      const ByteRange fault = now_.stage.faults().last;
      latest_ = {{now_.start + fault.begin, now_.start + fault.end},
                 {now_.written, now_.written + fault_size_},
                 now_.lines.line()};
      now_.written += fault_size_;
    }
    return !in.empty() || progress.written > 0 || progress.status != Status::input_empty;
  }

  StageCursor<CopyableStage> now_;
  std::string_view input_;
  std::uint64_t base_;
  std::size_t fault_size_;
  Output latest_;
};

/// Runs a stage over a stream, and keeps enough of its recent input to map the recent text.
template <typename CopyableStage>
class Traced {
 public:
  explicit Traced(const CopyableStage& stage) : now_{stage}, older_{now_}, newer_{now_} {}

  /// Goes on with another stage, whose input starts at `offset`.
  void replace(const CopyableStage& stage, std::uint64_t offset) {
    now_.stage = stage;
    now_.read = now_.start = offset;
    start_span();
  }

  Progress run(std::string_view in, std::span<char> out, bool last) {
    if (now_.written - newer_.start.written >= remembered || newer_.input.size() >= 4 * remembered) start_span();
    const Progress progress = now_.run(in, out, last);
    newer_.input += in.substr(0, progress.read);
    return progress;
  }

  /// Runs the stage and keeps nothing, for those who will never ask for a place.
  Progress run_untraced(std::string_view in, std::span<char> out, bool last) { return now_.stage.run(in, out, last); }

  /// Counted from the start of the stream.
  [[nodiscard]] Faults faults() const noexcept { return shifted(now_.stage.faults(), now_.start); }

  [[nodiscard]] Place locate_first_fault() const {
    const ByteRange range = faults().first;
    const Span& span = range.begin < newer_.start.read ? older_ : newer_;
    return {range.begin, SourceMap(span.start, span.input, 0).line_of_byte(range.begin), input_at(range)};
  }

  [[nodiscard]] Place locate_output(std::uint64_t offset) const {
    const Span& span = offset < newer_.start.written ? older_ : newer_;
    SourceMap map(span.start, span.input, 0);
    const ByteRange range = map.source_of(std::max(offset, span.start.written));
    return {range.begin, map.line(), input_at(range)};
  }

 private:
  /// More output than all later stages together hold back.
  static constexpr std::size_t remembered = std::size_t{256} * 1024;

  struct Span {
    StageCursor<CopyableStage> start;
    std::string input;
  };

  void start_span() {
    std::swap(older_, newer_);
    newer_.start = now_;
    newer_.input.clear();
  }

  [[nodiscard]] std::string input_at(ByteRange range) const {
    constexpr std::uint64_t most_shown = 8;
    std::string bytes;
    for (std::uint64_t at = range.begin; at < std::min(range.end, range.begin + most_shown); ++at) {
      const Span& span = at < newer_.start.read ? older_ : newer_;
      if (at - span.start.read < span.input.size()) bytes += span.input[at - span.start.read];
    }
    return bytes;
  }

  StageCursor<CopyableStage> now_;
  Span older_, newer_;
};

}  // namespace charsift::loading
