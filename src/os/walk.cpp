#include "os/walk.hpp"

#include <algorithm>
#include <optional>

#include "os/atomic_file.hpp"
#include "os/file_system.hpp"
#include "os/git_ignore.hpp"

namespace charsift::os {
namespace {

bool is_version_control(std::string_view name) noexcept {
  return name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr" || name == ".jj" || name == "CVS";
}

std::string path_in(const std::string& folder, const std::string& name) {
  return folder.empty() || name.empty() || folder.ends_with('/') ? folder + name : folder + '/' + name;
}

// `folder` is below the root, and `absolute` is the same folder as `ignore` knows it.
void walk_folder(const std::string& root, const std::string& folder, const std::string& absolute,
                 std::optional<GitIgnore>& ignore, const WalkVisitor& visitor) {
  std::vector<std::pair<std::string, NodeType>> entries;
  try {
    entries = list_folder(path_in(root, folder));
  } catch (const Error& error) {
    return visitor.on_error(folder, error);
  }
  std::ranges::sort(entries);
  const std::size_t entered = ignore ? ignore->enter(absolute) : 0;
  for (const auto& [name, type] : entries) {
    if (type == NodeType::other || is_version_control(name)) continue;
    const std::string path = path_in(folder, name), absolute_entry = (absolute + '/').append(name);
    if (ignore && ignore->ignores(absolute_entry, type == NodeType::folder)) continue;
    visitor.on_entry(path, type);
    if (type == NodeType::folder) walk_folder(root, path, absolute_entry, ignore, visitor);
  }
  if (ignore) ignore->leave(entered);
}

}  // namespace

void walk(const std::string& root, const WalkVisitor& visitor, GitIgnored git_ignored) {
  std::string absolute = real_path(root).value_or("");
  if (absolute.ends_with('/')) absolute.pop_back();
  std::optional<GitIgnore> ignore;
  if (git_ignored == GitIgnored::skip) ignore.emplace(absolute);
  walk_folder(root, "", absolute, ignore, visitor);
}

std::vector<std::string> list_files(const std::vector<std::string>& paths,
                                    const std::function<void(const Error&)>& on_error, GitIgnored git_ignored) {
  std::vector<std::string> files;
  for (const std::string& root : paths) {
    const auto add = [&](const std::string& path, NodeType type) {
      const bool is_ours = is_temporary_name(std::string_view(path).substr(path.rfind('/') + 1));
      if (type == NodeType::file && !is_ours) files.push_back(path_in(root, path));
    };
    const auto report = [&](const std::string& /*path*/, const Error& error) { on_error(error); };
    is_folder(root) ? walk(root, {add, report}, git_ignored) : files.push_back(root);
  }
  return files;
}

}  // namespace charsift::os
