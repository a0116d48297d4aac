#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "jobs/warc/slices.hpp"
#include "jobs/warc/worker.hpp"

namespace charsift::warc {

/// Of each file; further ones are only counted.
inline constexpr std::uint64_t most_problems_shown = 20;

struct Input {
  std::string name;
  /// If it or its source throws `os::Error`, that becomes a batch's `failure`, and the next file is read.
  std::function<ByteSource()> open;
};

/// Reads WARC and ARC files on several threads, in bounded memory. The rows come in order, and are the same for any
/// number of threads. Only the thread that calls `next` touches the inputs.
class Reader {
 public:
  /// Throws `std::invalid_argument` if an option is out of range.
  Reader(std::vector<Input> inputs, const Options& options);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  /// Valid until the next call; null at the end. After an exception the reader can only be destroyed.
  Batch* next();

  /// Of all the files, as they are stored.
  [[nodiscard]] std::uint64_t bytes_read() const noexcept;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace charsift::warc
