#pragma once

#include <span>
#include <string>
#include <string_view>

#include "charsift/stage.hpp"

namespace charsift {

/// Runs all of `in` through `stage`, appending to `out`. Stops early at a fault, leaving the rest in `in`.
template <typename AnyStage, typename String>
Status run_appending(AnyStage& stage, std::string_view& in, String& out, bool last) {
  // Writing to a small hot buffer and appending is cheaper than zero-filling worst-case room in the string.
  typename String::value_type buffer[16384];
  while (true) {
    const Progress progress = stage.run(in, std::span{buffer}, last);
    in.remove_prefix(progress.read);
    out.append(buffer, progress.written);
    if (progress.status != Status::output_full) return progress.status;
  }
}

/// The faults of a stage that started `by` bytes into a stream, counted from the start of that stream.
constexpr Faults shifted(Faults faults, std::uint64_t by) noexcept {
  if (faults.count == 0) return faults;
  return {
      faults.count, {faults.first.begin + by, faults.first.end + by}, {faults.last.begin + by, faults.last.end + by}};
}

template <typename String, typename AnyStage>
BasicResult<String> collect(AnyStage& stage, std::string_view in) {
  BasicResult<String> result;
  result.text.reserve(in.size() + in.size() / 4);
  result.status = run_appending(stage, in, result.text, true);
  result.faults = stage.faults();
  return result;
}

/// The same into `storage`, whose memory is used again.
template <typename AnyStage>
BasicResult<std::string_view> collect_into(AnyStage stage, std::string_view in, std::string& storage) {
  storage.clear();
  storage.reserve(in.size() + in.size() / 4);
  const Status status = run_appending(stage, in, storage, true);
  return {storage, status, stage.faults()};
}

}  // namespace charsift
