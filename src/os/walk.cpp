#include "os/walk.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>

#include "os/git_ignore.hpp"

namespace charsift::os {
namespace {

namespace fs = std::filesystem;

// `absolute` is the folder as `ignore` knows it.
void add_folder(const fs::path& folder, const std::string& absolute, std::optional<GitIgnore>& ignore,
                std::vector<std::string>& files, const std::function<void(const Error&)>& on_error) {
  std::error_code error;
  // Only names are kept: a parsed path takes hundreds of bytes, and a folder may hold a million files.
  std::vector<std::pair<std::string, bool>> entries;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    std::error_code unknown;
    if (next->is_symlink(unknown) || !(next->is_directory(unknown) || next->is_regular_file(unknown))) continue;
    entries.emplace_back(next->path().filename(), next->is_directory(unknown));
  }
  if (error) on_error(Error(folder.string() + ": cannot list: " + error.message()));
  std::sort(entries.begin(), entries.end());
  const std::size_t entered = ignore ? ignore->enter(absolute) : 0;
  const std::string prefix = folder / "";
  for (const auto& [name, is_folder] : entries) {
    if (is_version_control(name)) continue;
    const std::string absolute_entry = (absolute + '/').append(name);
    if (ignore && ignore->ignores(absolute_entry, is_folder)) continue;
    if (is_folder) {
      add_folder(prefix + name, absolute_entry, ignore, files, on_error);
    } else {
      files.push_back(prefix + name);
    }
  }
  if (ignore) ignore->leave(entered);
}

}  // namespace

bool is_version_control(std::string_view name) noexcept {
  return name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr" || name == ".jj" || name == "CVS";
}

std::vector<std::string> list_files(const std::vector<std::string>& paths,
                                    const std::function<void(const Error&)>& on_error, GitIgnored git_ignored) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code unknown; path != "-" && fs::is_directory(path, unknown)) {
      std::string absolute = fs::canonical(path, unknown);
      if (absolute == "/") absolute.clear();
      std::optional<GitIgnore> ignore;
      if (git_ignored == GitIgnored::skip) ignore.emplace(absolute);
      add_folder(path, absolute, ignore, files, on_error);
    } else {
      files.push_back(path);
    }
  }
  return files;
}

}  // namespace charsift::os
