#pragma once

#include <optional>
#include <string_view>

#include "text/repair/catalog.hpp"
#include "text/repair/words.hpp"

// Whether a text is good in itself, whatever else it might have been.
namespace charsift::repair {

/// Whether each character beyond ASCII is a letter of the language or a common sign, in a place where it belongs.
[[nodiscard]] bool is_spelled_as_usual(std::u32string_view text, model::Language language) noexcept;

/// The same for one sign, in English.
[[nodiscard]] bool is_usual_punctuation(std::u32string_view text, std::size_t at) noexcept;

/// Whether a word is spelled as usual, and costs little more than the language's words do.
[[nodiscard]] bool is_ordinary_word(std::u32string_view word, model::Language language) noexcept;

/// The language in which a line is so ordinary that no search could find a better reading. It scores only a few words,
/// and so takes a small part of a search's time.
[[nodiscard]] std::optional<model::Language> language_if_ordinary(std::u32string_view text) noexcept;

/// The most that `text` gains if one of its characters is replaced throughout by a letter of the language. Text that
/// gains much was garbled through a table that differs in that character from the one that was tried. Gains below
/// `least` may be missed. Adds the number of words that it scored to `work`.
[[nodiscard]] int substitution_gain(std::u32string_view text, model::Language language, int least, std::size_t& work);

}  // namespace charsift::repair
