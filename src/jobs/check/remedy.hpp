#pragma once

#include <optional>
#include <string>

#include "jobs/check/page.hpp"

// Advice that ends in the right text, whichever of a page's findings it is taken from.
namespace charsift::checking {

/// For a page that is read in the wrong encoding, or has two, the one thing to do; else empty.
[[nodiscard]] std::string misreading_remedy(const Page& page);

/// The same, and also for a page whose label browsers pass over and that is not in the encoding that it means.
[[nodiscard]] std::string declaration_remedy(const Page& page);

/// How to bring a page to UTF-8. `from` is its encoding, if `convert` would not find that by itself.
[[nodiscard]] std::string conversion_advice(const Page& page, std::optional<Encoding> from = std::nullopt);

/// The same for a page whose encoding is a guess.
[[nodiscard]] std::string guessed_conversion_advice(const Page& page);

}  // namespace charsift::checking
