#pragma once

#include <optional>

#include "text/detect/guess.hpp"

namespace charsift::detection {

/// For valid UTF-8. One East Asian character in thirteen has the form of UTF-8 by chance, so a few short words can be
/// valid, as 目录 in GBK is "Ŀ¼". Returns such an encoding if it makes common words of what is nonsense in UTF-8.
[[nodiscard]] std::optional<Candidate> rival_of_utf8(const Window& window, const DetectOptions& options);

}  // namespace charsift::detection
