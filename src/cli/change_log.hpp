#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "charsift/repair.hpp"
#include "cli/batch.hpp"
#include "cli/output.hpp"
#include "report/json.hpp"

namespace charsift::cli {

/// Whether writing to `path` would replace `input`, which may be "-" for a standard input that is that file.
[[nodiscard]] bool is_input_at(const std::string& input, const std::string& path);

/// What `--log` writes: one JSON object for each change. Jobs share it.
class ChangeLog {
 public:
  /// Throws `UsageError` if `path` is also an input of the batch, or where its text goes.
  ChangeLog(const std::string& path, const Batch& batch, bool writes_text);

  /// `object` has the keys that come first, such as the path.
  [[nodiscard]] static std::string entry(report::Json object, const Change& change);

  void write(std::string_view entries) {
    const std::lock_guard lock(mutex_);
    output_.write(entries);
  }
  void commit() { output_.commit(); }

 private:
  std::mutex mutex_;
  Output output_;
};

}  // namespace charsift::cli
