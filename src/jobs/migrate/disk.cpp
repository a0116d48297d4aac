#include "jobs/migrate/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "jobs/migrate/paths.hpp"

namespace charsift::migration {
namespace {

std::string parent_of(const std::string& path) {
  const std::string_view folder = folder_of(trim_end(path, "/"));
  return std::string(!folder.empty() ? folder : path.starts_with('/') ? "/" : ".");
}

// False where the file system has no locks.
bool lock(const os::File& file, int how) {
  if (flock(file.descriptor(), how | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) throw os::Error(file.name() + ": another run is at work here; wait until it has ended");
  return false;
}

}  // namespace

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0) return status;
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  throw os::Error(path, "examine");
}

std::optional<std::string> real_path(const std::string& path) {
  char resolved[PATH_MAX];
  if (realpath(path.c_str(), resolved) == nullptr) return std::nullopt;
  return resolved;
}

std::string future_real_path(const std::string& path) {
  if (const auto real = real_path(path)) return *real;
  if (path == ".") throw os::Error(path, "open");
  return '/' + resolve(future_real_path(parent_of(path)).substr(1), name_of(trim_end(path, "/"))).value_or("");
}

std::string link_target(const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = readlink(path.c_str(), target, sizeof target);
  if (size < 0) throw os::Error(path, "read the link");
  return {target, static_cast<std::size_t>(size)};
}

std::vector<std::string> names_in(const std::string& folder) {
  const auto close_folder = [](DIR* stream) { closedir(stream); };
  const std::unique_ptr<DIR, decltype(close_folder)> stream(opendir(folder.c_str()));
  if (!stream) throw os::Error(folder, "list");
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr && errno != 0) throw os::Error(folder, "list");
    if (entry == nullptr) return names;
    if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
  }
}

void make_private_folder(const std::string& path) {
  if (status_of(path)) return;
  make_private_folder(parent_of(path));
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST)
    throw os::Error(path, "create the journal's folder (--journal names another)");
  sync_folder(parent_of(path));
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) throw os::Error(path, "remove");
}

bool rename_to_free_name(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
  if (errno == EEXIST) return false;
  if (errno != EINVAL) throw os::Error(from, "rename");
  // NFS does not know the flag.
  if (status_of(to)) return false;
  if (rename(from.c_str(), to.c_str()) != 0) throw os::Error(from, "rename");
  return true;
}

void sync_folder(const std::string& path) {
  if (fsync(os::File::open(path).descriptor()) != 0 && errno != EINVAL) throw os::Error(path, "write");
}

void sync_file_system(const std::string& path) {
  if (syncfs(os::File::open(path).descriptor()) != 0) throw os::Error(path, "write");
}

std::vector<os::File> lock_tree(const std::string& real_root, bool exclusive) {
  std::vector<os::File> locks;
  for (std::string folder = real_root; !folder.empty(); folder = folder_of(folder)) {
    const bool is_root = folder == real_root;
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && is_root) throw os::Error(folder, "open");
    if (descriptor < 0) continue;  // A folder that cannot be listed cannot be migrated either.
    locks.emplace_back(descriptor, folder);
    if (!lock(locks.back(), is_root && exclusive ? LOCK_EX : LOCK_SH) && is_root) throw os::Error(folder, "lock");
  }
  return locks;
}

os::File lock_file(const std::string& path) {
  os::File file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path);
  if (file.descriptor() < 0 || !lock(file, LOCK_EX)) throw os::Error(path, "lock");
  return file;
}

}  // namespace charsift::migration
