#pragma once

#include <optional>
#include <string_view>

#include "text/detect/ranking.hpp"

namespace charsift::detection {

/// Ranks IBM037 and IBM500, if `bytes` has the letters, digits and separators that EBCDIC's Latin pages share.
[[nodiscard]] std::optional<Ranking> rank_ebcdic(std::string_view bytes, const DetectOptions& options);

}  // namespace charsift::detection
