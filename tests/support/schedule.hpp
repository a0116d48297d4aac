#pragma once

#include <algorithm>
#include <iosfwd>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/simd/dispatch.hpp"
#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

namespace charsift {

inline std::ostream& operator<<(std::ostream& stream, Encoding encoding) { return stream << name(encoding); }

namespace test {

/// One way to drive a stage.
struct Schedule {
  std::vector<std::size_t> chunks;  ///< Sizes of the input chunks, repeated; none means the whole input.
  std::size_t output = 65536;
  simd::Target target = simd::active_target();
};
std::ostream& operator<<(std::ostream& stream, const Schedule& schedule);

/// For short inputs: each split in two and byte by byte, with small and large outputs, on each vector target.
std::vector<Schedule> every_schedule(std::size_t size);
/// For long inputs: whole, and in uneven chunks, on each vector target.
std::vector<Schedule> some_schedules();

/// Uses a vector target for as long as it lives.
class TargetScope {
 public:
  explicit TargetScope(simd::Target target) { simd::force_target(target); }
  TargetScope(const TargetScope&) = delete;
  TargetScope& operator=(const TargetScope&) = delete;
  ~TargetScope() { simd::force_target(before_); }

 private:
  simd::Target before_ = simd::active_target();
};

/// Drives `stage` to the end of `in`. Each `malformed` adds "{malformed}" to the text and each `unmappable`
/// "{unmappable}". Buffers are exactly sized heap blocks, so that ASan sees any access outside them.
template <typename String = std::string, typename AnyStage>
String run_stage(AnyStage&& stage, std::string_view in, const Schedule& schedule = {}) {
  const TargetScope scope(schedule.target);
  String text;
  std::vector<typename String::value_type> out(schedule.output);
  for (std::size_t turn = 0;; ++turn) {
    const std::size_t wanted = schedule.chunks.empty() ? in.size() : schedule.chunks[turn % schedule.chunks.size()];
    const std::vector<char> copy(in.begin(), in.begin() + std::min(wanted, in.size()));
    const bool last = schedule.chunks.empty() || in.empty();
    in.remove_prefix(copy.size());
    for (std::string_view chunk(copy.data(), copy.size());;) {
      const Progress progress = stage.run(chunk, std::span{out}, last);
      if (progress.read > chunk.size() || progress.written > out.size()) throw std::logic_error("counts too large");
      chunk.remove_prefix(progress.read);
      text.append(out.data(), progress.written);
      if (progress.status == Status::input_empty) {
        if (!chunk.empty()) throw std::logic_error("input_empty with input left");
        break;
      }
      if (progress.status != Status::output_full) {
        const std::string_view note = progress.status == Status::malformed ? "{malformed}" : "{unmappable}";
        text.append(note.begin(), note.end());
      } else if (progress.read + progress.written == 0) {
        throw std::logic_error("no progress");
      }
    }
    if (last) return text;
  }
}

}  // namespace test
}  // namespace charsift
