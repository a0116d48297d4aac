#include "os/git_ignore.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "base/ascii.hpp"
#include "os/file_system.hpp"
#include "os/name_pattern.hpp"

namespace charsift::os {
namespace {

std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> parts;
  while (!(path = trim_start(path, "/")).empty()) parts.emplace_back(take_until(path, "/"));
  return parts;
}

// `**` stands for any number of parts. Only the latest one is ever widened, which keeps the time quadratic at worst.
bool matches(std::span<const std::string> pattern, std::span<const std::string> path) {
  std::size_t in_pattern = 0, in_path = 0, behind_stars = 0, stars_end = 0;
  while (in_path < path.size()) {
    const bool has_more = in_pattern < pattern.size();
    if (has_more && pattern[in_pattern] == "**") {
      behind_stars = ++in_pattern;
      stars_end = in_path;
    } else if (has_more && matches_glob(pattern[in_pattern], path[in_path])) {
      ++in_pattern;
      ++in_path;
    } else if (behind_stars > 0) {
      in_pattern = behind_stars;
      in_path = ++stars_end;
    } else {
      return false;
    }
  }
  return in_pattern == pattern.size();
}

}  // namespace

GitIgnore::GitIgnore(const std::string& folder) {
  std::string top = folder;
  while (!target_status(top + "/.git")) {
    if (top.find('/') == std::string::npos) return;
    top.resize(top.rfind('/'));
  }
  read(top + "/.git/info/exclude", top.size());
  while (top.size() < folder.size()) {
    read(top + "/.gitignore", top.size());
    top = folder.substr(0, folder.find('/', top.size() + 1));
    if (ignores(top, true)) {
      patterns_.clear();
      return;
    }
  }
}

std::size_t GitIgnore::enter(const std::string& folder) {
  const std::size_t before = patterns_.size();
  if (target_status(folder + "/.git")) {
    patterns_.push_back({.starts_repository = true});
    read(folder + "/.git/info/exclude", folder.size());
  }
  read(folder + "/.gitignore", folder.size());
  return before;
}

void GitIgnore::read(const std::string& file, std::size_t base_size) {
  // Like git, it passes over a file that is a link or cannot be read.
  if (!is_readable_file(file) || status_of(file).value_or(FileStatus{}).type == NodeType::link) return;
  const std::string content = File::open(file).read_all();
  std::string_view rest = content;
  take_prefix(rest, "\xEF\xBB\xBF");
  while (!(rest = trim_start(rest, "\n")).empty()) {
    // For git, CR counts only as part of CR LF.
    std::string_view whole = take_until(rest, "\n");
    if (whole.ends_with('\r')) whole.remove_suffix(1);
    std::string_view line = trim_end(whole, " ");
    if (line.ends_with('\\')) line = whole.substr(0, line.size() + 1);
    if (line.starts_with('#')) continue;
    Pattern pattern{.base_size = base_size, .negated = take_prefix(line, "!"), .only_folders = line.ends_with('/')};
    pattern.parts = split_path(line);
    if (pattern.parts.empty()) continue;
    if (pattern.parts.back() == "**") pattern.parts.emplace_back("*");
    if (pattern.parts.size() == 1 && !line.starts_with('/')) pattern.parts.insert(pattern.parts.begin(), "**");
    patterns_.push_back(std::move(pattern));
  }
}

bool GitIgnore::ignores(std::string_view path, bool is_folder) const {
  std::vector<std::string> relative;
  std::size_t base_size = std::string::npos;
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if (pattern.starts_repository) break;
    if (pattern.only_folders && !is_folder) continue;
    if (pattern.base_size != base_size) relative = split_path(path.substr(base_size = pattern.base_size));
    if (matches(pattern.parts, relative)) return !pattern.negated;
  }
  return false;
}

}  // namespace charsift::os
