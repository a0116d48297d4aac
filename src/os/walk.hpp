#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace charsift::os {

enum class GitIgnored : bool { list, skip };

/// Whether a folder of this name belongs to a version-control system.
[[nodiscard]] bool is_version_control(std::string_view name) noexcept;

/// `paths` in order, with each folder replaced by the regular files below it, sorted by name. Inside a folder, symbolic
/// links and version-control folders are passed over. A folder that cannot be read goes to `on_error`.
[[nodiscard]] std::vector<std::string> list_files(const std::vector<std::string>& paths,
                                                  const std::function<void(const Error&)>& on_error,
                                                  GitIgnored git_ignored = GitIgnored::list);

}  // namespace charsift::os
