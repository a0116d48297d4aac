#pragma once

#include <optional>
#include <string_view>

#include "charsift/encoding.hpp"
#include "text/detect/language_model.hpp"

// What the model knows of each language as a whole. Costs are in the units of `nats`.
namespace charsift::model {

/// For a BCP 47 tag or a locale's name, in any case.
[[nodiscard]] std::optional<Language> find_language(std::string_view tag) noexcept;

/// What a character of its non-ASCII words costs on average, in text that the model was not trained on. The end of a
/// word counts as one more character. Capitals are not included.
[[nodiscard]] double usual_cost(Language language) noexcept;

/// Its small letters in order: those that CLDR lists, or else those of its text. Empty for Chinese, Japanese and
/// Korean.
[[nodiscard]] std::u16string_view letters_of(Language language) noexcept;

[[nodiscard]] bool is_in_latin_script(Language language) noexcept;

/// Minus the logarithm of its rough share of the text in legacy encodings.
[[nodiscard]] int language_cost(Language language) noexcept;

/// Minus the logarithm of the encoding's share of the language's legacy text. Empty if the language is not known to
/// have been written in it, and for the encodings of Unicode.
[[nodiscard]] std::optional<int> encoding_cost(Language language, Encoding encoding) noexcept;

}  // namespace charsift::model
