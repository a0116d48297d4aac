#pragma once

#include <sys/stat.h>

#include "os/file.hpp"

namespace charsift::os {

inline NodeType node_type(mode_t mode) noexcept {
  return S_ISREG(mode)   ? NodeType::file
         : S_ISDIR(mode) ? NodeType::folder
         : S_ISLNK(mode) ? NodeType::link
                         : NodeType::other;
}

inline FileStatus to_file_status(const struct stat& status) noexcept {
#ifdef __APPLE__
  const timespec& modified = status.st_mtimespec;
#else
  const timespec& modified = status.st_mtim;
#endif
  return {.type = node_type(status.st_mode),
          .size = static_cast<std::uint64_t>(status.st_size),
          .modified = {modified.tv_sec, modified.tv_nsec},
          .mode = status.st_mode & 07777U,
          .owner = status.st_uid,
          .group = status.st_gid,
          .hard_links = status.st_nlink,
          .volume = static_cast<std::uint64_t>(status.st_dev),
          .file_number = status.st_ino};
}

}  // namespace charsift::os
