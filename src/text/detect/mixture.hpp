#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

// UTF-8 and a legacy encoding in one file, as in a log that several programs write to.
namespace charsift::detection {

struct Mixture {
  std::size_t offset;       ///< Of the first character that is taken for UTF-8.
  std::string_view sample;  ///< A few characters from there, with the start of their word.
};

/// Empty unless some of `bytes` is not UTF-8, and some reads far better as UTF-8 than as `legacy`.
[[nodiscard]] std::optional<Mixture> find_mixture(std::string_view bytes, Encoding legacy);

/// `bytes` without the words that are valid UTF-8, so that they have no say in which encoding the rest has.
[[nodiscard]] std::string without_utf8(std::string_view bytes);

}  // namespace charsift::detection
