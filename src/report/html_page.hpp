#pragma once

#include <string>
#include <string_view>

#include "report/json.hpp"

namespace charsift::report {

/// A browser takes seconds to show a table of this many rows, so reports leave the rest to their other formats.
inline constexpr std::size_t most_page_rows = 20000;

/// A whole page that loads nothing: `title` as its heading, then the template `body`, filled from `data`.
///
/// - `{{key}}` is a string or number, from the innermost object that has the key; `{{.}}` is a section's own value.
///   A string stays text, in content and in quoted attributes; controls and malformed bytes become visible.
/// - `{{#key}}…{{/key}}` is repeated for each item of an array, left out for null, false or a missing key, and else
///   written once. It cannot hold another section of the same key.
/// - `{{^key}}…{{/key}}` is written only where that would write nothing.
///
/// A click on a heading sorts a `<table class="sortable">`, by a cell's `data-sort` if it has one, and by value if its
/// heading has the class `number`. The style sheet also knows `error`, `warning`, `good`, `muted` and `chart`, and the
/// colours `--accent`, `--line`, `--error` and `--warning`.
[[nodiscard]] std::string html_page(std::string_view title, std::string_view body, const Json& data);

}  // namespace charsift::report
