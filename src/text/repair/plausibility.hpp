#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "text/repair/catalog.hpp"
#include "text/repair/words.hpp"

// Whether a text is good in itself, whatever else it might have been.
namespace charsift::repair {

/// Whether each character beyond ASCII is a letter of the language or a common sign, in a place where it belongs.
[[nodiscard]] bool is_spelled_as_usual(std::u32string_view text, model::Language language) noexcept;

/// The same for one character.
[[nodiscard]] bool is_in_usual_place(std::u32string_view text, std::size_t at, model::Language language) noexcept;
/// The same for one sign, in English.
[[nodiscard]] bool is_usual_punctuation(std::u32string_view text, std::size_t at) noexcept;

/// Whether a word is spelled as usual, and costs little more than the language's words do.
[[nodiscard]] bool is_ordinary_word(std::u32string_view word, model::Language language) noexcept;

/// The language in which a few words of a line are ordinary. That takes a small part of a search's time, and no search
/// finds a better reading for the characters that are spelled as usual in it. Of several passages that are
/// joined, it reads more words.
[[nodiscard]] std::optional<model::Language> language_if_ordinary(std::u32string_view text,
                                                                  bool is_joined = false) noexcept;

/// If the text has at most two different words beyond ASCII, and each is ordinary in some language: that of the last.
/// `words` is a buffer.
[[nodiscard]] std::optional<model::Language> language_of_few_words(std::u32string_view text, std::vector<Word>& words);

/// Lists the characters that are not spelled as usual. Returns false if the text as a whole is unusual.
[[nodiscard]] bool find_unusual(std::u32string_view text, model::Language language, std::vector<std::uint32_t>& places);

/// Whether the character at `at` in well-formed `text` may be part of misread UTF-8, or is a C1 control.
[[nodiscard]] bool may_be_misread_utf8(std::string_view text, std::size_t at, const Catalog& catalog) noexcept;

}  // namespace charsift::repair
