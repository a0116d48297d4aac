#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace charsift::restore {

inline constexpr std::uint32_t no_match = UINT32_MAX;

struct OldLine {
  std::uint64_t key;
  std::uint64_t text;  ///< A hash of its bytes. Lines with one key can differ in it, which is why their order matters.
};

/// For each of the new keys, the old line that it is, or `no_match`. It starts from keys, and runs of keys, that occur
/// once on each side, and goes on to their neighbours. A line that can as well be either of two gets no match.
[[nodiscard]] std::vector<std::uint32_t> match_lines(std::span<const OldLine> old, std::span<const std::uint64_t> now);

}  // namespace charsift::restore
