#pragma once

#include <string_view>

namespace charsift::js {

/// It reads its options when it is made.
class Job {
 public:
  virtual ~Job() = default;
  /// Replies with the output, and then with whether it stopped at a fault.
  virtual void feed(std::string_view in, bool last) = 0;
  /// Replies with the faults, and then with whatever else this kind of job knows.
  virtual void report() const = 0;
};

[[nodiscard]] Job* open_fix_job();

}  // namespace charsift::js
