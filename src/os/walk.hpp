#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace charsift::os {

enum class GitIgnored : bool { list, skip };

struct WalkVisitor {
  /// Gets each file, folder and link, by its path below the root. A folder comes just before what is in it.
  std::function<void(const std::string& path, NodeType type)> on_entry;
  /// Gets a folder that cannot be listed; the root's path is empty.
  std::function<void(const std::string& path, const Error& error)> on_error;
};

/// Visits a tree, each folder in the order of its names. Follows no link, and passes over version control.
void walk(const std::string& root, const WalkVisitor& visitor, GitIgnored git_ignored = GitIgnored::list);

/// `paths` in order, with each folder replaced by the regular files that a walk finds in it. Our temporary files are
/// left out: on most systems, an output that is being written has a name.
[[nodiscard]] std::vector<std::string> list_files(const std::vector<std::string>& paths,
                                                  const std::function<void(const Error&)>& on_error,
                                                  GitIgnored git_ignored = GitIgnored::list);

}  // namespace charsift::os
