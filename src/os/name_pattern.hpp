#pragma once

#include <functional>
#include <string>

namespace charsift::os {

/// With the shell's `*`, `?`, `[…]` and `\`. They also match a slash and a leading dot.
[[nodiscard]] bool matches_glob(const std::string& glob, const std::string& name) noexcept;
/// Searches names for an extended regular expression, as `grep -E` does. Empty if the expression is malformed.
[[nodiscard]] std::function<bool(const std::string&)> compile_regex(const std::string& expression, bool any_case);

}  // namespace charsift::os
