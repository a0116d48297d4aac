#include "cli/own_output.hpp"

#include <filesystem>

#include "cli/exit.hpp"

namespace charsift::cli {
namespace {

// Empty unless it is a regular file that exists.
std::filesystem::path real_file_of(const std::string& output) {
  std::error_code missing;
  const auto real = std::filesystem::canonical(output.empty() || output == "-" ? "/dev/stdout" : output, missing);
  return std::filesystem::is_regular_file(real, missing) ? real : "";
}

bool is_path_of(const std::filesystem::path& file, const std::string& path) {
  std::error_code missing;
  return std::filesystem::equivalent(path, file, missing);
}

}  // namespace

void refuse_to_replace_input(const std::vector<std::string>& given, const std::string& output) {
  const auto own = real_file_of(output);
  if (own.empty()) return;
  for (const std::string& path : given) {
    if (is_path_of(own, path)) throw UsageError(path + " is an input, and the output would replace it");
  }
}

void drop_own_output(std::vector<std::string>& found, const std::string& output) {
  const auto own = real_file_of(output);
  if (own.empty()) return;
  // A walk follows no links, so the name spares most files a look at the disk.
  const std::string name = own.filename();
  std::erase_if(found, [&](const std::string& path) { return path.ends_with(name) && is_path_of(own, path); });
}

}  // namespace charsift::cli
