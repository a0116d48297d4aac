#include "support/shared.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace charsift::test {

std::string shared_path(std::string_view relative) { return CHARSIFT_SHARED_DIR "/" + std::string(relative); }

bool has_shared(std::string_view relative) { return std::filesystem::exists(shared_path(relative)); }

std::string read_shared(std::string_view relative) {
  const std::ifstream file(shared_path(relative), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + shared_path(relative));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::vector<std::string> list_shared(std::string_view relative) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path(relative))) {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

std::vector<std::vector<std::string>> read_shared_table(std::string_view relative) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(read_shared(relative), "\n")) {
    if (!line.empty()) rows.push_back(split(line, "\t"));
  }
  rows.erase(rows.begin());
  return rows;
}

}  // namespace charsift::test
