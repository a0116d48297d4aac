#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace charsift::os {

/// The patterns that are in force at one point of a walk. https://git-scm.com/docs/gitignore
/// Paths are absolute, without `.`, `..` or a final slash, so the root is empty.
class GitIgnore {
 public:
  /// Starts with what the enclosing repository says above `folder`: nothing if that ignores the folder itself, which
  /// was asked for by name.
  explicit GitIgnore(const std::string& folder);

  /// Adds the folder's `.gitignore`, and returns what to pass to `leave`.
  [[nodiscard]] std::size_t enter(const std::string& folder);
  void leave(std::size_t entered) { patterns_.resize(entered); }

  /// For an entry of the folder that was entered last.
  [[nodiscard]] bool ignores(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> parts;  // Between the slashes.
    std::size_t base_size = 0;       // Of the folder that it is relative to.
    bool negated = false, only_folders = false;
    bool starts_repository = false;  // It is no pattern, but marks where those of the folders above end.
  };
  void read(const std::string& file, std::size_t base_size);

  std::vector<Pattern> patterns_;
};

}  // namespace charsift::os
