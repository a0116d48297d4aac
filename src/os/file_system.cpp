// What all systems share.

#include "os/file_system.hpp"

#include <random>

#include "text/unicode/properties.hpp"

namespace charsift::os {

bool is_folder(const std::string& path) noexcept {
  const auto status = target_status(path);
  return path != "-" && status && status->type == NodeType::folder;
}

bool is_same_path(const std::string& left, const std::string& right) {
  if (left.empty() || right.empty()) return false;
  if (is_same_file(target_status(left), target_status(right))) return true;
  try {
    return comparable_name(future_real_path(left)) == comparable_name(future_real_path(right));
  } catch (const Error&) {
    return false;  // Whoever opens the path reports that.
  }
}

std::string comparable_name(std::string_view name) {
  return names_ignore_case ? unicode::simple_uppercase(name) : std::string(name);
}

std::string random_digits() {
  std::random_device random;
  return std::to_string(random()) + std::to_string(random());
}

void sync_file_system(const std::string& path) { File::open(path).sync_file_system(); }

}  // namespace charsift::os
