#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "text/restore/passage.hpp"

// Finds the places where something may have been lost.
namespace charsift::restore {

/// A run of Latin letters and of marks of one kind. Indexes count characters.
struct Site {
  std::size_t begin, end;
  char32_t mark;  ///< U+FFFD or a question mark.
  std::size_t letters = 0, shortest_run = SIZE_MAX, longest_run = 0;
  bool is_beside_other_script = false;
  bool is_near_code = false;  ///< Its question marks may be operators.
};

/// In order. It leaves out question marks that belong to a URL or to code, and whatever lies among binary data.
void find_sites(const Passage& passage, std::vector<Site>& sites);

}  // namespace charsift::restore
