#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "charsift/stage.hpp"

namespace charsift::restore {

/// What the original says about a damaged text. Both lists are in order.
struct Restorations {
  struct Entry {
    std::uint32_t begin, end;          ///< In the damaged text.
    std::uint32_t old_begin, old_end;  ///< In the original.
  };
  std::vector<Entry> entries;
  std::vector<std::uint32_t> unaligned;  ///< Where runs of marks start that it says nothing about.
};

/// The original is in an encoding that has no modes and in which ASCII is itself. Each has less than 4 GiB.
[[nodiscard]] Restorations align_with_original(std::string_view damaged, std::string_view original, Encoding encoding);

}  // namespace charsift::restore
