#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace charsift {

/// A warning as data, for programs that react to it or word it themselves. The manual lists the codes.
struct WarningCode {
  std::string_view name;  ///< Such as `uncertain-guess`; in static storage, and the same in every release.
  std::vector<std::string> arguments;

  friend bool operator==(const WarningCode&, const WarningCode&) = default;
};

}  // namespace charsift
