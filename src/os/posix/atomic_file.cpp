#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/ascii.hpp"
#include "os/file_system.hpp"

namespace charsift::os {
namespace {

namespace fs = std::filesystem;

// Follows links one by one, so that a link whose target does not exist yet is also written through.
fs::path resolve(const std::string& name) {
  constexpr int most_links = 40;
  fs::path path = name;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path.has_parent_path() ? path : "." / path;
    path = path.parent_path() / next;
  }
  errno = ELOOP;
  throw Error(name, "write");
}

std::optional<FileStatus> examine(const fs::path& path, const std::string& name, ReadOnly read_only) {
  const auto status = target_status(path);
  if (!status && errno == ENOENT) return std::nullopt;
  if (!status) throw Error(name, "write");
  if (status->type != NodeType::file) throw Error(name + ": cannot replace: it is not a regular file");
  if (read_only == ReadOnly::refuse && !can_write(path)) throw Error(name, "write");
  return status;
}

fs::path unused_name_in(const fs::path& folder) {
  thread_local std::random_device random;
  return folder / (std::string(temporary_prefix) + std::to_string(random()) + std::to_string(random()));
}

// For the calls that tell the size first and fill a buffer then.
template <typename Query>
std::optional<std::string> query_sized(Query query) {
  const ssize_t size = query(nullptr, 0);
  std::string bytes(static_cast<std::size_t>(std::max<ssize_t>(size, 0)), '\0');
  if (size < 0 || (size > 0 && query(bytes.data(), bytes.size()) != size)) return std::nullopt;
  return bytes;
}

bool copy_extended_attributes(const char* from, int to) {
  // A folder's default access list must not be added to a file that had none.
  fremovexattr(to, "system.posix_acl_access");
  const auto names = query_sized([&](char* out, std::size_t size) { return listxattr(from, out, size); });
  if (!names) return errno == ENOTSUP;
  for (std::string_view rest = *names; !rest.empty(); rest.remove_prefix(1)) {
    const std::string key(take_until(rest, {"\0", 1}));
    const auto value = query_sized([&](char* out, std::size_t size) { return getxattr(from, key.c_str(), out, size); });
    if (!value || fsetxattr(to, key.c_str(), value->data(), value->size(), 0) != 0) return false;
  }
  return true;
}

// Waiting files stay open, so that they need no name which a kill would leave behind. Two batches can be open at once.
std::size_t batch_capacity() {
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  return std::clamp<rlim_t>(open_files.rlim_cur / 3, 1, 4096);
}

}  // namespace

bool is_unchanged(const FileStatus& before, const FileStatus& now) noexcept {
  return is_same_file(before, now) && before.size == now.size && before.modified == now.modified;
}

AtomicFile::AtomicFile(const std::string& path, HardLinks hard_links, ReadOnly read_only)
    : name_(path),
      hard_links_(hard_links),
      target_(resolve(path)),
      old_(examine(target_, path, read_only)),
      file_(create()) {}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

File AtomicFile::create() {
  const mode_t mode = old_ ? 0600 : 0666;
  // A file without a name leaves nothing behind after a kill. Not every file system has them, and naming one needs
  // /proc.
  static const bool has_proc = access("/proc/self/fd", X_OK) == 0;
  int descriptor = -1;
  if (has_proc) descriptor = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (descriptor < 0) {
    temporary_ = unused_name_in(target_.parent_path());
    descriptor = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  }
  if (descriptor < 0) throw Error(name_, "create a file in its folder");
  return {descriptor, name_};
}

bool AtomicFile::commit_if_changed() {
  if (equals_old()) return false;
  commit();
  return true;
}

void AtomicFile::set_modified(Timestamp time) {
  const timespec times[] = {{0, UTIME_OMIT}, {time.seconds, time.nanoseconds}};
  if (futimens(file_.descriptor(), times) != 0) throw Error(name_, "set its time");
}

void AtomicFile::check_unchanged() const {
  if (!old_) return;
  const auto now = examine(target_, name_, ReadOnly::replace);
  if (!now || !is_unchanged(*old_, *now))
    throw Error(name_ + ": left as it is, because it changed meanwhile; run again");
  if (now->hard_links > 1 && hard_links_ == HardLinks::refuse) {
    throw Error(name_ + ": left as it is, because replacing it would part it from its other hard links; " +
                "--force does so");
  }
}

void AtomicFile::put_in_place(const std::string& staging_folder) {
  check_unchanged();
  if (temporary_.empty()) {
    const std::string self = "/proc/self/fd/" + std::to_string(file_.descriptor());
    // A new file can take its final name at once, unless another has taken that meanwhile.
    if (!old_ && linkat(AT_FDCWD, self.c_str(), AT_FDCWD, target_.c_str(), AT_SYMLINK_FOLLOW) == 0)
      return file_.close();
    const auto name_in = [&](const fs::path& folder) {
      const fs::path link = unused_name_in(folder);
      if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, link.c_str(), AT_SYMLINK_FOLLOW) == 0) temporary_ = link;
      return !temporary_.empty();
    };
    if ((staging_folder.empty() || !name_in(staging_folder)) && !name_in(target_.parent_path()))
      throw Error(name_, "write");
  }
  file_.close();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) throw Error(name_, "replace");
  temporary_.clear();
}

void AtomicFile::commit() {
  check_unchanged();
  copy_metadata();
  file_.sync();
  put_in_place({});

  // Makes the rename durable. Where a folder cannot be synced, a crash still leaves the old file whole.
  const File folder(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), name_);
  if (folder.descriptor() >= 0 && fsync(folder.descriptor()) != 0 && errno != EINVAL) throw Error(name_, "write");
}

bool AtomicFile::equals_old() {
  if (!old_ || file_.status().size != old_->size || !is_readable_file(target_)) return false;
  File old = File::open(target_);
  file_.rewind();
  for (std::string_view chunk = old.read(); !chunk.empty(); chunk = old.read()) {
    if (chunk != file_.read()) return false;
  }
  return true;
}

// The owner comes first, because changing it clears set-user-ID bits and capabilities.
void AtomicFile::copy_metadata() {
  const int descriptor = file_.descriptor();
  if (!old_) {
    if (mode_ && fchmod(descriptor, *mode_) != 0) throw Error(name_, "set its mode");
    return;
  }
  const FileStatus own = file_.status();
  const bool same_owner = own.owner == old_->owner && own.group == old_->group;
  if (!same_owner && fchown(descriptor, old_->owner, old_->group) != 0) throw Error(name_, "keep its owner");
  if (!copy_extended_attributes(target_.c_str(), descriptor)) throw Error(name_, "keep its extended attributes");
  if (fchmod(descriptor, mode_.value_or(old_->mode)) != 0) throw Error(name_, "keep its mode");
}

AtomicBatch::AtomicBatch(std::function<void(const Error&)> on_error, std::string staging_folder)
    : on_error_(std::move(on_error)), staging_folder_(std::move(staging_folder)), capacity_(batch_capacity()) {}

void AtomicBatch::add(std::unique_ptr<AtomicFile> file) {
  file->copy_metadata();
  file->file_.release_buffer();
  std::unique_lock adding(adding_);
  waiting_.push_back(std::move(file));
  if (waiting_.size() >= capacity_) flush(std::move(adding));
}

void AtomicBatch::commit() {
  flush(std::unique_lock(adding_));
  const std::lock_guard flushing(flushing_);
  try {
    sync_file_systems();
  } catch (const Error& error) {
    on_error_(error);
  }
}

void AtomicBatch::flush(std::unique_lock<std::mutex> adding) {
  const std::lock_guard flushing(flushing_);
  const auto files = std::exchange(waiting_, {});
  adding.unlock();
  if (files.empty()) return;

  bool synced = true;
  try {
    for (const auto& file : files) {
      const std::uint64_t device = file->file_.status().volume;
      if (std::ranges::any_of(file_systems_, [&](const auto& known) { return known.first == device; })) continue;
      const std::string folder = file->target_.parent_path();
      file_systems_.emplace_back(device, File::open(folder));
    }
    sync_file_systems();
  } catch (const Error&) {
    synced = false;  // The fault may be another program's: each file's own sync tells.
  }
  for (const auto& file : files) {
    try {
      if (!synced) file->file_.sync();
      file->put_in_place(staging_folder_);
    } catch (const Error& error) {
      on_error_(error);
    }
  }
}

void AtomicBatch::sync_file_systems() {
  for (const auto& [device, folder] : file_systems_) {
    if (syncfs(folder.descriptor()) != 0) throw Error(folder.name(), "write");
  }
}

}  // namespace charsift::os
