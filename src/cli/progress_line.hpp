#pragma once

#include <chrono>
#include <string>
#include <utility>

#include "os/process.hpp"

namespace charsift::cli {

/// One line on standard error that is written over as work goes on. It appears only on a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted = true) : wanted_(wanted && os::standard_error_is_terminal()) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// Whether it is time to `show` a new line.
  [[nodiscard]] bool due() const {
    return wanted_ && (!shown_ || Clock::now() - shown_at_ >= std::chrono::milliseconds(100));
  }

  void show(const std::string& line) {
    os::write_standard_error("\r" + line + "\x1B[K");
    shown_ = true;
    shown_at_ = Clock::now();
  }

  void clear() {
    if (std::exchange(shown_, false)) os::write_standard_error("\r\x1B[K");
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool wanted_, shown_ = false;
  Clock::time_point shown_at_;
};

}  // namespace charsift::cli
