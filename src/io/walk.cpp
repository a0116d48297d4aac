#include "io/walk.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

namespace charsift::io {
namespace {

namespace fs = std::filesystem;

bool is_version_control(const fs::path& name) {
  return name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr" || name == ".jj" || name == "CVS";
}

void add_folder(const fs::path& folder, std::vector<std::string>& files,
                const std::function<void(const Error&)>& on_error) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    entries.push_back(*next);
  }
  if (error) on_error(Error(folder.string() + ": cannot list: " + error.message()));
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_symlink(error) || is_version_control(entry.path().filename())) continue;
    if (entry.is_directory(error)) {
      add_folder(entry.path(), files, on_error);
    } else if (entry.is_regular_file(error)) {
      files.push_back(entry.path());
    }
  }
}

}  // namespace

std::vector<std::string> list_files(const std::vector<std::string>& paths,
                                    const std::function<void(const Error&)>& on_error) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code unknown; path != "-" && fs::is_directory(path, unknown)) {
      add_folder(path, files, on_error);
    } else {
      files.push_back(path);
    }
  }
  return files;
}

}  // namespace charsift::io
