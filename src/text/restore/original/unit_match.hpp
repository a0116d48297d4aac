#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "text/restore/original/line_match.hpp"

namespace charsift::restore {

/// For each new unit, the old one that it is, or `no_match`.
using UnitMatches = std::vector<std::uint32_t>;

struct Alignment {
  int score = 0;
  /// Several alignments can be equally good, as when one of five marks in a row is gone. These are the two extremes.
  UnitMatches earliest, latest;
};

/// The largest product of two sizes that `align` takes.
inline constexpr std::size_t most_aligned_pairs = 4 << 20;

/// The way to get `now` from `old` that keeps most and has the fewest edits, where an edit inside a word counts more.
[[nodiscard]] Alignment align(std::u32string_view old, std::u32string_view now);

/// Takes back the matches of the units from `begin` to `end`, which are one line, as far as chance explains them. The
/// line as a whole needs `least_support`, roughly in nats.
void drop_chance_matches(std::u32string_view old, std::u32string_view now, std::size_t begin, std::size_t end,
                         int least_support, UnitMatches& matches);

}  // namespace charsift::restore
