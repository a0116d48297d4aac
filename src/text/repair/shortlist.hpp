#pragma once

#include <optional>
#include <vector>

#include "text/repair/reading.hpp"
#include "text/repair/search_space.hpp"

namespace charsift::repair {

/// Of the thousands of pairs in which a legacy encoding was written, those that are worth undoing and scoring, the
/// likeliest first. It goes by what each byte costs alone. `languages` says what each language costs for this line.
/// Of encodings that give the same bytes it takes `usual_reader`, or else the commonest.
[[nodiscard]] std::vector<Misreading> shortlist_legacy(const Garbled& garbled, const SearchSpace& space,
                                                       const LineCosts& languages, std::optional<CodecId> usual_reader,
                                                       std::size_t& work);

}  // namespace charsift::repair
