#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "charsift/repair.hpp"
#include "cli/batch.hpp"
#include "cli/output.hpp"
#include "report/json.hpp"

namespace charsift::cli {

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
    has_entries_ |= !entries.empty();
  }
  /// After a failure an older log stays, unless this one lists changes that have been made all the same.
  void commit(bool has_failed) { output_.commit_if(!has_failed || (has_entries_ && !is_for_output_file_)); }

 private:
  std::mutex mutex_;
  Output output_;
  bool is_for_output_file_, has_entries_ = false;
};

}  // namespace charsift::cli
