#pragma once

#include <cstddef>
#include <string_view>

#include "text/detect/language_model.hpp"

namespace charsift::detection {

/// Whether a single-byte encoding reads any of `bytes` as no character, as a control, or as a letter that a common
/// `language` lacks. `index` is the encoding's place in the model.
[[nodiscard]] bool has_foreign_byte(std::string_view bytes, std::size_t index, model::Language language) noexcept;

}  // namespace charsift::detection
