#pragma once

#include <optional>
#include <string_view>

#include "jobs/check/page.hpp"

// What a page's bytes show of their encoding, whatever is declared.
namespace charsift::checking {

/// Whether a page that is read as UTF-8 has stretches that are, by more than chance, and others that are not.
[[nodiscard]] bool has_legacy_in_utf8(const Page& page);

/// In a page that is read in a legacy encoding and is not all UTF-8, the start of a stretch that is; else empty.
[[nodiscard]] std::string_view first_utf8_in_legacy(const Page& page);

/// The start of two surrogates, each written as if it were a character of UTF-8; else empty.
[[nodiscard]] std::string_view first_cesu8_pair(const Page& page);

/// The encoding that the bytes are in, if they show conclusively that it is not the one that the page is read in.
[[nodiscard]] std::optional<Encoding> real_encoding(const Page& page);

/// The first malformed sequence, or else the first character beyond ASCII.
[[nodiscard]] std::string_view first_misread(const Page& page);

}  // namespace charsift::checking
