#pragma once

#include <string_view>
#include <vector>

#include "charsift/normalize.hpp"
#include "text/repair/passage.hpp"
#include "text/repair/settings.hpp"

// Changes that need no judgement. Each returns the pieces that make them.
namespace charsift::repair {

[[nodiscard]] std::vector<Piece> expand_references(std::u32string_view text);
[[nodiscard]] std::vector<Piece> fold_typography(std::u32string_view text);
[[nodiscard]] std::vector<Piece> normalize_runs(std::u32string_view text, Form form,
                                                decltype(Settings::normalize) normalize);

}  // namespace charsift::repair
