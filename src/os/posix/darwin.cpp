#ifdef __APPLE__
#include <copyfile.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "os/file.hpp"
#include "os/posix/dialect.hpp"

namespace charsift::os {

int open_unnamed(const std::string& /*folder*/, unsigned /*mode*/) { return -1; }

bool link_unnamed(int /*descriptor*/, const std::string& /*path*/) {
  errno = ENOTSUP;
  return false;
}

bool copy_extended_attributes(const std::string& from, int to) {
  const File source = File::open(from);
  return fcopyfile(source.descriptor(), to, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0 || errno == ENOTSUP;
}

bool rename_without_replacing(const std::string& from, const std::string& to) {
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
}

// fsync leaves the data in the drive's cache. Network file systems have nothing stronger.
bool flush_file(int descriptor) { return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0; }

// Emptying the drive's cache also covers what other files have sent there.
bool flush_file_system(int descriptor) {
  sync();
  return flush_file(descriptor) || errno == EINVAL;
}

}  // namespace charsift::os
#endif
