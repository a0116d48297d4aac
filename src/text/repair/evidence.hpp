#pragma once

#include <array>
#include <cstddef>

#include "text/repair/misreadings.hpp"

namespace charsift::repair {

/// How many passages had each misreading, at one depth: the outermost misreading, or the one beneath it, and so on.
struct Counts {
  double passages = 0;  ///< With more than ASCII, and garbled at every depth above.
  std::array<double, misreading_count> sure{}, weak{};
};

/// How ready the judge is to undo each misreading. Evidence only ever makes it readier. So what is left alone with
/// evidence is left alone without, and fixing twice equals fixing once.
struct Leaning {
  std::array<int, misreading_count> discount{};  ///< Taken off the threshold.
  Suspects assumed = 0;                          ///< So common that they are tried even without a sign.

  Leaning() = default;
  explicit Leaning(const Counts& counts) noexcept;

  /// Whether `other` could decide many passages otherwise.
  [[nodiscard]] bool is_far_from(const Leaning& other) const noexcept;
};

}  // namespace charsift::repair
