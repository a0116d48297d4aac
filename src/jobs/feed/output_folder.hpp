#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>

#include "os/atomic_file.hpp"

namespace charsift::feed {

/// A tree of new files, each of which appears whole or not at all. Several threads may use it.
class OutputFolder {
 public:
  OutputFolder(std::string path, os::HardLinks hard_links, std::function<void(const os::Error&)> on_error);

  /// Makes the folders that `name` needs. Throws `os::Error`.
  [[nodiscard]] std::unique_ptr<os::AtomicFile> create(std::string_view name);
  /// As in `os::AtomicBatch`.
  void add(std::unique_ptr<os::AtomicFile> file) { batch_.add(std::move(file)); }
  void commit() { batch_.commit(); }

 private:
  std::string path_;
  os::HardLinks hard_links_;
  os::AtomicBatch batch_;
  std::mutex mutex_;
  std::unordered_set<std::string> folders_;
};

}  // namespace charsift::feed
