#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "os/file_system.hpp"
#include "os/posix/dialect.hpp"

namespace charsift::os {

std::string AtomicFile::follow_links(const std::string& name) {
  std::filesystem::path path = name;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path.has_parent_path() ? path : "." / path;
    path = path.parent_path() / next;
  }
  errno = ELOOP;
  throw Error(name, "write");
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

File AtomicFile::create() {
  const unsigned mode = old_ ? 0600 : 0666;
  // A file without a name leaves nothing behind after a kill.
  int descriptor = open_unnamed(folder(), mode);
  if (descriptor < 0) {
    temporary_ = unused_name_in(folder());
    descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  }
  if (descriptor < 0) throw Error(name_, "create a file in its folder");
  return {descriptor, name_};
}

void AtomicFile::set_modified(Timestamp time) {
  const timespec times[] = {{0, UTIME_OMIT}, {static_cast<time_t>(time.seconds), static_cast<long>(time.nanoseconds)}};
  if (futimens(file_.descriptor(), times) != 0) throw Error(name_, "set its time");
}

void AtomicFile::put_in_place(const std::string& staging_folder) {
  check_unchanged();
  if (temporary_.empty()) {
    // A new file can take its final name at once, unless another has taken that meanwhile.
    if (!old_ && link_unnamed(file_.descriptor(), target_)) return file_.close();
    const auto name_in = [&](const std::string& place) {
      if (std::string link = unused_name_in(place); link_unnamed(file_.descriptor(), link))
        temporary_ = std::move(link);
      return !temporary_.empty();
    };
    if ((staging_folder.empty() || !name_in(staging_folder)) && !name_in(folder())) throw Error(name_, "write");
  }
  file_.close();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) throw Error(name_, "replace");
  temporary_.clear();
}

// The owner comes first, because changing it clears set-user-ID bits and capabilities.
void AtomicFile::copy_metadata() {
  const int descriptor = file_.descriptor();
  if (!old_) {
    if (mode_ && fchmod(descriptor, static_cast<mode_t>(*mode_)) != 0) throw Error(name_, "set its mode");
    return;
  }
  const FileStatus own = file_.status();
  const bool same_owner = own.owner == old_->owner && own.group == old_->group;
  if (!same_owner && fchown(descriptor, old_->owner, old_->group) != 0) throw Error(name_, "keep its owner");
  if (!copy_extended_attributes(target_, descriptor)) throw Error(name_, "keep its extended attributes");
  if (fchmod(descriptor, static_cast<mode_t>(mode_.value_or(old_->mode))) != 0) throw Error(name_, "keep its mode");
}

// Waiting files stay open, so that they need no name which a kill would leave behind. Two batches can be open at once.
std::size_t AtomicBatch::most_waiting() {
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  return static_cast<std::size_t>(std::clamp<rlim_t>(open_files.rlim_cur / 3, 1, 4096));
}

}  // namespace charsift::os
