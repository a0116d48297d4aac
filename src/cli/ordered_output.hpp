#pragma once

#include <condition_variable>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "cli/output.hpp"

namespace charsift::cli {

/// Lets jobs that run at once write as if they ran in turn, in bounded memory.
class OrderedOutput {
 public:
  /// What a job has made before its turn.
  struct Pending {
    std::string bytes, messages;
  };
  /// Thrown in every job once the output has failed.
  struct Abandoned {};

  explicit OrderedOutput(Output& output) noexcept : output_(output) {}

  /// Writes, keeps or waits, for job number `index`.
  void write(std::size_t index, Pending& pending, std::string_view bytes);
  /// Every job must end with this. A job's messages follow its output.
  void finish(std::size_t index, Pending pending);

  /// Why the output failed; empty if it did not. Call it once all jobs have ended.
  [[nodiscard]] const std::string& failure() const noexcept { return failure_; }

 private:
  void send(std::string_view bytes);

  Output& output_;
  std::mutex mutex_;
  std::condition_variable turned_;
  std::size_t turn_ = 0;
  std::map<std::size_t, Pending> finished_early_;
  std::size_t parked_size_ = 0;
  std::string failure_;
};

}  // namespace charsift::cli
