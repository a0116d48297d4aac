#pragma once

#include <functional>
#include <string>
#include <vector>

namespace charsift::os {

/// With the shell's `*`, `?`, `[…]` and `\`. They also match a slash and a leading dot, and either case where
/// `names_ignore_case`.
[[nodiscard]] bool matches_glob(const std::string& glob, const std::string& name) noexcept;
/// Searches names for an extended regular expression, as `grep -E` does. Empty if the expression is malformed.
[[nodiscard]] std::function<bool(const std::string&)> compile_regex(const std::string& expression, bool any_case);
/// The paths that an argument of the command stands for. Windows' shells leave `*` and `?` to the program, so there
/// they are expanded, and backslashes become slashes. An argument that matches nothing stays.
[[nodiscard]] std::vector<std::string> expand_argument(const std::string& argument);

}  // namespace charsift::os
