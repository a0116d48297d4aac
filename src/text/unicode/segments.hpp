#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "charsift/normalize.hpp"

// A segment runs from one normalization boundary to the next, and is normalized without regard to its neighbours.
namespace charsift::unicode {

/// Whether a boundary lies before `character`, whatever precedes it.
[[nodiscard]] bool starts_segment(char32_t character, Form form = Form::nfc);

/// The first boundary at or after `from`; the size of `text` if there is none.
[[nodiscard]] std::size_t next_boundary(std::string_view text, std::size_t from, Form form);

/// The last boundary at or before `from` and at or after `floor`; 0 if there is none. The end is no boundary.
[[nodiscard]] std::size_t previous_boundary(std::string_view text, std::size_t from, Form form, std::size_t floor = 0);

/// The size of some whole segments at the start of `text` that pass the quick check. The end counts as a boundary.
[[nodiscard]] std::size_t quick_prefix(std::string_view text, Form form);

/// Appends the normal form of `text` to `out`, whose contents are not looked at.
void normalize_segments(std::string_view text, Form form, std::string& out);

}  // namespace charsift::unicode
