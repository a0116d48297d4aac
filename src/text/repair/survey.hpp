#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/repair/judge.hpp"

namespace charsift::repair {

/// Judges some passages of a file side by side, and notes the misreadings that they share in the first of `evidence`,
/// those beneath them in the second, and so on. Returns whether it established one.
bool survey(std::vector<std::u32string> sample, Judge& judge, const SearchSpace& space, std::span<Evidence> evidence,
            LanguageTally& languages);

/// Whether passages that may each pass for correct look garbled together. That takes far less time than a survey.
[[nodiscard]] bool look_garbled_together(std::span<const std::u32string> sample, Judge& judge, const Evidence& evidence,
                                         const LanguageTally& languages);

}  // namespace charsift::repair
