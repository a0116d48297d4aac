#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jobs/migrate/text.hpp"

// Paths below a site's root, which is "". They are bytes, in no particular encoding.
namespace charsift::migration {

constexpr std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

constexpr std::string_view extension_of(std::string_view path) {
  const std::size_t dot = name_of(path).rfind('.');
  return dot == std::string_view::npos ? std::string_view() : name_of(path).substr(dot + 1);
}

constexpr std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

inline std::string join(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || name.empty() ? "" : "/").append(name);
}

/// Whether `path` is `folder` or lies below it.
constexpr bool is_within(std::string_view path, std::string_view folder) {
  return folder.empty() || folder == "/" || (take_prefix(path, folder) && (path.empty() || path.starts_with('/')));
}

/// `relative` as seen from `folder`, without `.` and `..`; nothing if it leaves the root.
inline std::optional<std::string> resolve(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  for (const std::string_view part : split(relative)) {
    if (part == ".." && path.empty()) return std::nullopt;
    if (part != ".") path = part == ".." ? std::string(folder_of(path)) : join(path, part);
  }
  return path;
}

}  // namespace charsift::migration
