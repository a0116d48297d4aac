#pragma once

#include <optional>
#include <vector>

#include "text/detect/guess.hpp"
#include "text/detect/misfit.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {

struct Ranking {
  std::vector<Candidate> candidates;  ///< Best first. The confidences add up to 1, as if one had to be right.
  double cost_per_byte = 0;           ///< Of the best reading, in nats: about 3 for real text.
  bool is_nonsense = false;           ///< Even that reading is no better than random characters.
  std::optional<Misfit> misfit;       ///< Of that reading; empty if nothing gave cause to measure it.
  double most_confidence = 1;         ///< What so little evidence can bear.
};

/// Ranks the ASCII-compatible encodings by how well their readings of the window's words fit some language.
/// UTF-8 takes part if its `utf8` fit is given.
[[nodiscard]] Ranking rank_encodings(Window window, const DetectOptions& options, Claims claims,
                                     std::optional<Fit> utf8);

}  // namespace charsift::detection
