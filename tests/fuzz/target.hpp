#pragma once

#include <cstdint>
#include <iterator>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "support/schedule.hpp"

// A fuzz target checks properties of one parser on any bytes. scripts/fuzz runs it under libFuzzer, and fuzz_test runs
// it on its seeds and on seeded mutations of them.
namespace charsift::test {

/// A document, behind a header of fixed size from which the target takes its options.
class FuzzInput {
 public:
  static constexpr std::size_t header_size = 16;
  explicit FuzzInput(std::string_view bytes)
      : header_(bytes.substr(0, header_size)), document_(bytes.substr(header_.size())) {}

  [[nodiscard]] std::string_view document() const noexcept { return document_; }
  /// A number below `count`, which is at most 256.
  std::size_t number(std::size_t count) { return header_.empty() ? 0 : byte() % count; }
  bool flag() { return number(2) == 1; }
  /// Any enumerator up to `last`.
  template <typename Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(number(static_cast<std::size_t>(last) + 1));
  }
  /// Any encoding. The single-byte ones share their code, so they get a quarter of the choices, not most.
  Encoding encoding();
  Schedule schedule();

 private:
  std::uint8_t byte() {
    const char first = header_.front();
    header_.remove_prefix(1);
    return static_cast<std::uint8_t>(first);
  }

  std::string_view header_, document_;
};

struct FuzzTarget {
  std::string_view name;
  void (*run)(FuzzInput input);
  std::vector<std::string> seeds;  ///< Documents, without a header.
};

[[nodiscard]] std::vector<FuzzTarget> fuzz_targets();
// Each is defined in the file of its name.
[[nodiscard]] std::vector<FuzzTarget> codec_targets();
[[nodiscard]] std::vector<FuzzTarget> document_targets();
[[nodiscard]] std::vector<FuzzTarget> feed_targets();
[[nodiscard]] std::vector<FuzzTarget> migrate_targets();
[[nodiscard]] std::vector<FuzzTarget> sql_targets();
[[nodiscard]] std::vector<FuzzTarget> structure_targets();
[[nodiscard]] std::vector<FuzzTarget> text_targets();
[[nodiscard]] std::vector<FuzzTarget> warc_targets();

/// `count` inputs: the target's seeds in turn, each behind another header.
[[nodiscard]] std::vector<std::string> seed_inputs(const FuzzTarget& target, std::size_t count);

/// Throws `std::logic_error`, naming the line, unless `holds`.
void require(bool holds, std::source_location where = std::source_location::current());

[[nodiscard]] bool is_utf8(std::string_view bytes);

/// Calls `take(chunk, last)` for each chunk of the schedule, in a block of exactly its size.
template <typename Take>
void for_each_chunk(std::string_view in, const Schedule& schedule, Take take) {
  const TargetScope scope(schedule.target);
  for (std::size_t turn = 0;; ++turn) {
    const std::string_view part =
        in.substr(0, schedule.chunks.empty() ? in.size() : schedule.chunks[turn % schedule.chunks.size()]);
    const std::vector<char> copy(part.begin(), part.end());
    in.remove_prefix(part.size());
    take(std::string_view(copy.data(), copy.size()), in.empty());
    if (in.empty()) return;
  }
}

/// What every schedule must agree with: the whole input at once, on the scalar target.
inline const Schedule whole_and_scalar{.target = simd::Target::scalar};

/// Runs one stage from `make` as `whole_and_scalar` and another by `schedule`, and returns the text that both gave.
template <typename Make>
std::string require_any_schedule_agrees(Make make, std::string_view in, const Schedule& schedule) {
  auto whole = make();
  auto split = make();
  std::string text = run_stage(whole, in, whole_and_scalar);
  require(run_stage(split, in, schedule) == text);
  require(split.faults() == whole.faults());
  return text;
}

}  // namespace charsift::test
