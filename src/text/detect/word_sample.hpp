#pragma once

#include <string_view>
#include <vector>

#include "text/detect/misfit.hpp"
#include "text/detect/reading.hpp"

// Chooses the words on which the best reading is judged by `measure_misfit`.
namespace charsift::detection {

/// The bytes that `table` reads as characters which are in more words than `language` would have them.
/// Empty if that is too little to cast doubt on the reading.
[[nodiscard]] std::string suspect_bytes(std::string_view bytes, const HighBytes& present,
                                        const index::SingleByte& table, model::Language language);

/// The first different words with a byte above 7F, and some more for each of the `suspects`.
[[nodiscard]] std::vector<SampleWord> sample_words(const Window& window, Reading reading, std::string_view suspects);

}  // namespace charsift::detection
