#pragma once

#include <cstddef>
#include <string_view>

#include "syntax/csv.hpp"

namespace charsift::csv {

struct DialectGuess {
  Dialect dialect;
  std::size_t columns = 1;  ///< The usual number of cells in a row.
  std::size_t rows = 0;     ///< Those of the sample that have so many.
  double regularity = 0;    ///< Their share among the rows that are not empty.
  /// Each separator has a space behind it, as a comma has in a sentence.
  bool is_like_prose = false;
};

/// Finds the dialect in which the first rows of `head` are most alike. `last` says that nothing follows `head`.
[[nodiscard]] DialectGuess guess_dialect(std::string_view head, bool last);

}  // namespace charsift::csv
