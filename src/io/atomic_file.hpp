#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace charsift::io {

/// Replacing a file parts it from its other hard links, so that has to be asked for.
enum class HardLinks : bool { refuse, split };

/// New contents for a path, which is wholly old or wholly new after any kill, crash or write failure. The mode, owner
/// and extended attributes survive, and a symbolic link is written through. Every failure throws `Error`.
class AtomicFile {
 public:
  AtomicFile(const std::string& path, HardLinks hard_links);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Without `commit`, nothing has changed.
  ~AtomicFile();

  void write(std::string_view bytes) { file_.write(bytes); }

  /// Puts the new contents in place.
  void commit();
  /// The same, but if they equal the old ones it leaves the file untouched and returns false.
  bool commit_if_changed();

 private:
  File create();
  bool equals_old();
  void copy_metadata();

  std::string name_;
  HardLinks hard_links_;
  std::filesystem::path target_;
  std::optional<struct stat> old_;
  std::filesystem::path temporary_;  // Empty while the new file has no name.
  File file_;
};

}  // namespace charsift::io
