#pragma once

#include <cstddef>
#include <string_view>

#include "text/repair/words.hpp"

namespace charsift::repair {

/// The most that `text` gains if one of its characters is replaced throughout by a letter of the language. Text that
/// gains much was garbled through a table that differs in that character from the one that was tried. Gains below
/// `least` may be missed. Only `suspects` are replaced. Adds the number of words that it scored to `work`.
[[nodiscard]] int substitution_gain(std::u32string_view text, std::u32string_view suspects, model::Language language,
                                    int least, const Weights& weights, std::size_t& work);

}  // namespace charsift::repair
