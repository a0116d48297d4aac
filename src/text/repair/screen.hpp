#pragma once

#include <cstddef>
#include <string_view>

#include "text/repair/misreadings.hpp"

// The quick look that most correct text gets no further than.
namespace charsift::repair {

struct Sighting {
  std::size_t offset;  ///< Of the second character of the pair; the size of the text if there is none.
  Signs signs;
};

/// The first sign in well-formed `text` whose second character starts at `from` or later.
[[nodiscard]] Sighting find_sign(std::string_view text, std::size_t from) noexcept;

/// Where the character before `at` starts; 0 at the start.
[[nodiscard]] std::size_t character_before(std::string_view text, std::size_t at) noexcept;

/// Also those that `find_sign` passes over.
[[nodiscard]] Signs all_signs(std::u32string_view text) noexcept;

}  // namespace charsift::repair
