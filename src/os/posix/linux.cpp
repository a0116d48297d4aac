#ifdef __linux__
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "base/ascii.hpp"
#include "os/posix/dialect.hpp"

namespace charsift::os {
namespace {

// The headers of glibc 2.17 lack these, which is no reason to do without them on a later kernel.
#ifdef O_TMPFILE
constexpr int unnamed_file = O_TMPFILE;
#else
constexpr int unnamed_file = 020000000 | O_DIRECTORY;
#endif
#if !defined(SYS_renameat2) && defined(__x86_64__)
#define SYS_renameat2 316
#endif
constexpr unsigned no_replacing = 1;  // RENAME_NOREPLACE

// For the calls that tell the size first and fill a buffer then.
template <typename Query>
std::optional<std::string> query_sized(Query query) {
  const ssize_t size = query(nullptr, 0);
  std::string bytes(static_cast<std::size_t>(std::max<ssize_t>(size, 0)), '\0');
  if (size < 0 || (size > 0 && query(bytes.data(), bytes.size()) != size)) return std::nullopt;
  return bytes;
}

}  // namespace

int open_unnamed(const std::string& folder, unsigned mode) {
  static const bool can_link = access("/proc/self/fd", X_OK) == 0;
  // Before glibc 2.21, `open` drops the mode of such a file.
  const int flags = unnamed_file | O_RDWR | O_CLOEXEC | O_LARGEFILE;
  return can_link ? static_cast<int>(syscall(SYS_openat, AT_FDCWD, folder.c_str(), flags, mode)) : -1;
}

bool link_unnamed(int descriptor, const std::string& path) {
  const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool copy_extended_attributes(const std::string& path, int to) {
  const char* from = path.c_str();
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

bool rename_without_replacing(const std::string& from, const std::string& to) {
  if (syscall(SYS_renameat2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), no_replacing) == 0) return true;
  if (errno == EINVAL || errno == ENOSYS) errno = ENOTSUP;  // NFS, or a kernel before 3.15.
  return false;
}

bool flush_file(int descriptor) { return fsync(descriptor) == 0; }
bool flush_file_system(int descriptor) { return syncfs(descriptor) == 0; }

}  // namespace charsift::os
#endif
