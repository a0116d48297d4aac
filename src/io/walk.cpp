#include "io/walk.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>

#include "io/git_ignore.hpp"

namespace charsift::io {
namespace {

namespace fs = std::filesystem;

bool is_version_control(const fs::path& name) {
  return name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr" || name == ".jj" || name == "CVS";
}

// `absolute` is the folder as `ignore` knows it.
void add_folder(const fs::path& folder, const std::string& absolute, std::optional<GitIgnore>& ignore,
                std::vector<std::string>& files, const std::function<void(const Error&)>& on_error) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    entries.push_back(*next);
  }
  if (error) on_error(Error(folder.string() + ": cannot list: " + error.message()));
  std::sort(entries.begin(), entries.end());
  const std::size_t entered = ignore ? ignore->enter(absolute) : 0;
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_symlink(error) || is_version_control(entry.path().filename())) continue;
    const std::string absolute_entry = absolute + '/' + entry.path().filename().string();
    if (ignore && ignore->ignores(absolute_entry, entry.is_directory(error))) continue;
    if (entry.is_directory(error)) {
      add_folder(entry.path(), absolute_entry, ignore, files, on_error);
    } else if (entry.is_regular_file(error)) {
      files.push_back(entry.path());
    }
  }
  if (ignore) ignore->leave(entered);
}

}  // namespace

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

}  // namespace charsift::io
