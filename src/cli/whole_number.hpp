#pragma once

#include <charconv>
#include <cstdint>
#include <string>

#include "base/ascii.hpp"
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

/// Bytes, or with K, M or G behind it, as for `--max-size`.
inline std::uint64_t parse_size(const std::string& option, const std::string& typed, std::uint64_t most_mebibytes) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(typed.data(), typed.data() + typed.size(), count);
  const std::string lower = lowercase(trim(end));
  std::string_view unit = lower;
  const int shift = take_prefix(unit, "k") ? 10 : take_prefix(unit, "m") ? 20 : take_prefix(unit, "g") ? 30 : 0;
  const bool is_unit = unit.empty() || unit == "b" || unit == "ib";
  if (error == std::errc() && is_unit && count > 0 && count <= most_mebibytes << 20 >> shift) return count << shift;
  throw UsageError(option + " needs a size of at most " + std::to_string(most_mebibytes) +
                   "M, such as 1000000, 512K or 64M");
}

}  // namespace charsift::cli
