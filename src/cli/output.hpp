#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace charsift::cli {

/// Where results go: standard output if `path` is empty or "-", a device or pipe, or a file that is replaced whole.
class Output {
 public:
  explicit Output(const std::string& path = {}, os::HardLinks hard_links = os::HardLinks::refuse);

  void write(std::string_view bytes);
  /// Until this is called, a file keeps its old contents.
  void commit();
  /// After a failed run, a file keeps its old contents, and a message says so.
  void commit_if(bool succeeded);

  [[nodiscard]] bool is_terminal() const noexcept { return stream_ && stream_->is_terminal(); }
  /// Whether writing would add to `input` while it is being read.
  [[nodiscard]] bool feeds(const os::File& input) const;

 private:
  std::string path_;
  std::optional<os::File> stream_;
  std::optional<os::AtomicFile> file_;
};

}  // namespace charsift::cli
