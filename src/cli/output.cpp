#include "cli/output.hpp"

#include <fcntl.h>

namespace charsift::cli {

Output::Output(const std::string& path, os::HardLinks hard_links) {
  if (path.empty() || path == "-" || path == "/dev/stdout") {
    stream_.emplace(os::File::standard_output());
    return;
  }
  // These names stand for a file that the caller has open, and would not see replaced.
  const bool already_open = path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
  if (struct stat status{}; !already_open && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode))) {
    file_.emplace(path, hard_links);
    return;
  }
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) throw os::Error(path, "write");
  stream_.emplace(descriptor, path);
}

void Output::write(std::string_view bytes) { file_ ? file_->write(bytes) : stream_->write(bytes); }

void Output::commit() { file_ ? file_->commit() : stream_->close(); }

bool Output::feeds(const os::File& input) const {
  return stream_ && os::is_same_file(stream_->status(), input.status());
}

}  // namespace charsift::cli
