#include "os/file_system.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "os/posix/dialect.hpp"
#include "os/posix/status.hpp"

namespace charsift::os {
namespace {

namespace fs = std::filesystem;

fs::path resolve_existing_part(const std::string& path, std::error_code& error) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return real.has_filename() ? real : real.parent_path();
}

bool is_in_group(gid_t group) {
  std::vector<gid_t> groups(static_cast<std::size_t>(std::max(getgroups(0, nullptr), 0)));
  groups.resize(static_cast<std::size_t>(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0)));
  return group == getegid() || std::ranges::count(groups, group) > 0;
}

// False where the file system has no locks.
bool lock(const File& file, int how) {
  if (flock(file.descriptor(), how | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) throw Error(file.name() + ": another run is at work here; wait until it has ended");
  return false;
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0) return to_file_status(status);
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  throw Error(path, "examine");
}

std::optional<FileStatus> target_status(const std::string& path) noexcept {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(to_file_status(status)) : std::nullopt;
}

bool is_readable_file(const std::string& path) noexcept {
  const auto status = target_status(path);
  return status && status->type == NodeType::file && access(path.c_str(), R_OK) == 0;
}

bool can_write(const std::string& path) noexcept { return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0; }

bool can_keep_owner(const FileStatus& status) noexcept {
  return geteuid() == 0 || (status.owner == geteuid() && is_in_group(status.group));
}

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

std::string absolute_path(const std::string& path) {
  std::error_code error;
  std::string absolute = fs::absolute(path, error);
  if (error) throw Error(path + ": cannot examine: " + error.message());
  return absolute;
}

std::optional<std::string> real_path(const std::string& path) {
  char resolved[PATH_MAX];
  if (realpath(path.c_str(), resolved) == nullptr) return std::nullopt;
  return resolved;
}

std::string future_real_path(const std::string& path) {
  std::error_code error;
  std::string real = resolve_existing_part(path, error);
  if (error) throw Error(path + ": cannot examine: " + error.message());
  return real;
}

std::string link_target(const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = readlink(path.c_str(), target, sizeof target);
  if (size < 0) throw Error(path, "read the link");
  return {target, static_cast<std::size_t>(size)};
}

std::vector<std::pair<std::string, NodeType>> list_folder(const std::string& folder) {
  const auto close_folder = [](DIR* stream) { closedir(stream); };
  // The dot makes it fail where the names could be read, but nothing that they name.
  const std::string inside = folder + "/.";
  const std::unique_ptr<DIR, decltype(close_folder)> stream(opendir(inside.c_str()));
  if (!stream) throw Error(folder, "list");
  std::vector<std::pair<std::string, NodeType>> entries;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr && errno != 0) throw Error(folder, "list");
    if (entry == nullptr) return entries;
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (entry->d_type != DT_UNKNOWN) {
      entries.emplace_back(name, node_type(DTTOIF(entry->d_type)));
    } else if (const auto status = status_of((folder + '/').append(name))) {
      entries.emplace_back(name, status->type);
    }
  }
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Error(path + ": cannot make the folder: " + error.message());
}

void make_private_folder(const std::string& path, std::string_view action) {
  if (status_of(path)) return;
  const std::string parent = fs::absolute(path).parent_path();
  make_private_folder(parent, action);
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw Error(path, action);
  sync_folder(parent);
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) throw Error(path, "remove");
}

bool rename_to_free_name(const std::string& from, const std::string& to) {
  if (rename_without_replacing(from, to)) return true;
  if (errno == EEXIST) return false;
  if (errno != ENOTSUP) throw Error(from, "rename");
  if (status_of(to)) return false;
  if (rename(from.c_str(), to.c_str()) != 0) throw Error(from, "rename");
  return true;
}

void replace_link(const std::string& path, const std::string& target, const std::string& temporary) {
  struct stat old{};
  if (lstat(path.c_str(), &old) != 0 || symlink(target.c_str(), temporary.c_str()) != 0 ||
      lchown(temporary.c_str(), old.st_uid, old.st_gid) != 0 || rename(temporary.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    throw Error(path, "change the link");
  }
}

// Where a folder cannot be opened or synced, a crash still leaves each file whole.
void sync_folder(const std::string& path) {
  const File folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), path);
  if (folder.descriptor() >= 0 && !flush_file(folder.descriptor()) && errno != EINVAL) throw Error(path, "write");
}

std::vector<File> lock_tree(const std::string& real_root, bool exclusive) {
  std::vector<File> locks;
  for (std::string folder = real_root; !folder.empty(); folder.resize(folder.rfind('/'))) {
    const bool is_root = folder == real_root;
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 && is_root) throw Error(folder, "open");
    if (descriptor < 0) continue;  // A folder that cannot be listed cannot be migrated either.
    locks.emplace_back(descriptor, folder);
    if (!lock(locks.back(), is_root && exclusive ? LOCK_EX : LOCK_SH) && is_root) throw Error(folder, "lock");
  }
  return locks;
}

File lock_file(const std::string& path) {
  File file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path);
  if (file.descriptor() < 0 || !lock(file, LOCK_EX)) throw Error(path, "lock");
  return file;
}

}  // namespace charsift::os
