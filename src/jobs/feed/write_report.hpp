#pragma once

#include <cstdint>
#include <optional>

#include "base/position.hpp"
#include "jobs/feed/problems.hpp"

namespace charsift::feed {

/// How often something was done, and where first.
struct Occurrences {
  std::uint64_t count = 0;
  char32_t character = 0;
  Position first;
};

struct WriteReport {
  Problems problems;
  Occurrences mapped;
  Occurrences escaped;               ///< Unmapped characters that were written as references.
  Occurrences unverified;            ///< Entities that were kept because an external DTD may declare them.
  std::optional<Position> mojibake;  ///< The first passage that looks like it.
  bool fragment = false;             ///< It has no prolog, and not one root element.
  bool is_markup = true;             ///< It starts with `<`.
  bool mislabelled = false;  ///< It is UTF-8, but was read in the legacy encoding that it or its header declares.
};

}  // namespace charsift::feed
