#pragma once

#include <string_view>

#include "text/detect/language_model.hpp"

namespace charsift::repair {

using model::nats;

/// What a word costs in the language that suits it best, of those whose tags are in `languages`, or else of all.
[[nodiscard]] int word_cost(std::u32string_view word, char32_t before = ' ', char32_t after = ' ',
                            std::string_view languages = {}) noexcept;

/// Whether the characters beyond ASCII could be a list, as in tests and patterns: in order, or from one Western
/// alphabet.
[[nodiscard]] bool is_list_of_letters(std::u32string_view word) noexcept;

/// What a repair costs beyond that for giving a character that accidents give more often than writers use it.
[[nodiscard]] int rarity(char32_t character) noexcept;

}  // namespace charsift::repair
