#pragma once

#include <optional>
#include <vector>

#include "text/detect/guess.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {

struct Ranking {
  std::vector<Candidate> candidates;  ///< Best first.
  double cost_per_byte = 0;           ///< Of the winner's reading, in nats: about 3 for real text.
  bool is_nonsense = false;           ///< Even that reading is no better than random characters.
};

/// Ranks the ASCII-compatible encodings by how well their readings of the window's words fit some language.
/// UTF-8 takes part if its `utf8` fit is given.
[[nodiscard]] Ranking rank_encodings(Window window, const DetectOptions& options, Claims claims,
                                     std::optional<Fit> utf8);

/// The language of UTF-8 text, which may be damaged; empty if it has too few letters to tell.
[[nodiscard]] std::string_view language_of(std::string_view text, const DetectOptions& options);

}  // namespace charsift::detection
