#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/decoder.hpp"
#include "core/ascii.hpp"
#include "simd/scan.hpp"

// Paths below a site's root, which is "". They are bytes, in no particular encoding.
namespace charsift::migration {

inline bool is_valid_utf8(std::string_view bytes) { return valid_utf8_prefix(bytes).size() == bytes.size(); }
inline bool is_all_ascii(std::string_view bytes) { return simd::ascii_prefix(bytes) == bytes.size(); }

/// Joining and re-saving files can leave several byte order marks at the start.
inline std::string_view without_marks(std::string_view text) {
  while (take_prefix(text, byte_order_mark(Encoding::utf_8))) {
  }
  return text;
}

constexpr std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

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

/// The parts of `text` between `separator`s, empty ones included, as views into it.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separator = "/") {
  std::vector<std::string_view> parts;
  do parts.push_back(take_until(text, separator));
  while (take_prefix(text, separator));
  return parts;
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

/// Whether `word` is in a list that spaces separate, in any case.
constexpr bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = 0; at + word.size() <= list.size();) {
    const std::size_t end = std::min(list.find(' ', at), list.size());
    if (end - at == word.size() && equals_any_case(list.substr(at, end - at), word)) return true;
    at = end + 1;
  }
  return false;
}

}  // namespace charsift::migration
