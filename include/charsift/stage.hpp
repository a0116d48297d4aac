#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace charsift {

enum class Status : std::uint8_t { input_empty, output_full, malformed, unmappable };

struct [[nodiscard]] Progress {
  Status status;
  std::size_t read, written;
};

/// Bytes `begin` up to, but not including, `end`, counted from the start of a stream.
struct ByteRange {
  std::uint64_t begin = 0, end = 0;

  [[nodiscard]] std::uint64_t size() const noexcept { return end - begin; }
  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

/// The input that a stage could not carry over, whether it stopped there or wrote a substitute.
struct Faults {
  std::uint64_t count = 0;
  ByteRange first, last;

  void add(ByteRange where) noexcept {
    if (count++ == 0) first = where;
    last = where;
  }
  friend bool operator==(const Faults&, const Faults&) = default;
};

/// One step of a stream. A stage keeps its own unfinished input, so where chunks end never changes the result.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Unless the status is `input_empty`, call again with `in.substr(read)`; after `malformed` or `unmappable` that
  /// goes on behind the fault. `last` marks the end of the stream; once that is reached, further calls write nothing.
  /// Always advances when `out` holds `min_output` bytes. May overwrite `out` beyond `written`.
  virtual Progress run(std::string_view in, std::span<char> out, bool last) = 0;

  /// Faults so far, as positions in this stage's input.
  [[nodiscard]] virtual Faults faults() const noexcept { return {}; }

  static constexpr std::size_t min_output = 16;
};

/// The output of a whole input. After `malformed` or `unmappable`, `text` is what came before the fault.
template <typename String>
struct [[nodiscard]] BasicResult {
  String text;
  Status status = Status::input_empty;
  Faults faults;

  [[nodiscard]] bool ok() const noexcept { return status == Status::input_empty; }
};
using Result = BasicResult<std::string>;

/// Runs a whole input through a fresh stage.
Result run_all(Stage& stage, std::string_view in);
inline Result run_all(Stage&& stage, std::string_view in) { return run_all(stage, in); }

/// Stages in a row, each reading what the one before it wrote. A fault is returned once all text before it is out.
class Chain final : public Stage {
 public:
  /// Throws `std::invalid_argument` if there is no stage.
  explicit Chain(std::vector<std::unique_ptr<Stage>> stages);

  Progress run(std::string_view in, std::span<char> out, bool last) override;
  /// Those of the first stage that has any; `stage` gives the others.
  [[nodiscard]] Faults faults() const noexcept override;
  [[nodiscard]] const Stage& stage(std::size_t index) const { return *links_.at(index).stage; }

 private:
  struct Link {
    std::unique_ptr<Stage> stage;
    std::vector<char> buffer;               // This stage's input; unused for the first.
    std::size_t begin = 0, end = 0;         // The part of `buffer` not yet read.
    Status upstream = Status::output_full;  // How the call that filled `buffer` ended.
  };
  Progress pull(std::size_t index, std::string_view in, std::span<char> out, bool last);

  std::vector<Link> links_;
};

template <typename... Stages>
[[nodiscard]] Chain chain(Stages... stages) {
  std::vector<std::unique_ptr<Stage>> list;
  (list.push_back(std::make_unique<Stages>(std::move(stages))), ...);
  return Chain(std::move(list));
}

}  // namespace charsift
