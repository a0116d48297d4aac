#pragma once

#include <charconv>
#include <string>

#include "cli/exit.hpp"

namespace charsift::cli {

/// The value of an option. Throws `UsageError` unless it is from `least` to `most`.
inline int parse_whole_number(const std::string& option, const std::string& typed, int least, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
  if (error == std::errc() && *end == '\0' && number >= least && number <= most) return number;
  throw UsageError(option + " needs a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
                   ", not \"" + typed + '"');
}

}  // namespace charsift::cli
