#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

// Lines of UTF-8 among those of a legacy encoding, as in a log that several programs write to.
namespace charsift::detection {

struct Mixture {
  std::string_view sample;  ///< A few characters of the UTF-8.
  std::string other_lines;
};

/// Empty unless there are lines of both kinds, and the UTF-8 reads far better as that than as `legacy`.
[[nodiscard]] std::optional<Mixture> find_mixture(std::string_view bytes, Encoding legacy);

}  // namespace charsift::detection
