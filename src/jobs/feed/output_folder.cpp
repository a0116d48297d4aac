#include "jobs/feed/output_folder.hpp"

#include <utility>

#include "os/file_system.hpp"

namespace charsift::feed {

OutputFolder::OutputFolder(std::string path, os::HardLinks hard_links, std::function<void(const os::Error&)> on_error)
    : path_(std::move(path)), hard_links_(hard_links), batch_(std::move(on_error)) {
  if (!path_.ends_with('/')) path_ += '/';
}

std::unique_ptr<os::AtomicFile> OutputFolder::create(std::string_view name) {
  const std::string path = path_ + std::string(name);
  std::string folder = path.substr(0, path.rfind('/') + 1);
  if (const std::lock_guard lock(mutex_); !folders_.contains(folder)) {
    os::make_folder(folder);
    folders_.insert(std::move(folder));
  }
  return std::make_unique<os::AtomicFile>(path, hard_links_);
}

}  // namespace charsift::feed
