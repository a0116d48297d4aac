#pragma once

#include "charsift/detect.hpp"
#include "text/detect/language_model.hpp"

namespace charsift::detection {

/// What the URL and the language hint add to the cost of each language.
[[nodiscard]] model::Costs hint_costs(const DetectOptions& options);

/// The encoding that stands for all those with the same decoder.
[[nodiscard]] Encoding decoder_of(Encoding encoding) noexcept;

/// The name under which `encoding` may be answered, if it may.
[[nodiscard]] std::optional<Encoding> allowed_name(Encoding encoding, const DetectOptions& options) noexcept;

}  // namespace charsift::detection
