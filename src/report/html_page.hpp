#pragma once

#include <string>
#include <string_view>

#include "report/json.hpp"

namespace charsift::report {

/// A whole page that loads nothing: `title` as its heading, then the mustache template `body`, filled from `data`.
/// In `{{value}}` every string stays text, in content and in quoted attributes; controls and malformed bytes become
/// visible. Null counts as false.
///
/// A click on a heading sorts a `<table class="sortable">`, by a cell's `data-sort` if it has one, and by value if its
/// heading has the class `number`. The style sheet also knows `error`, `warning`, `good`, `muted` and `chart`, and the
/// colours `--accent`, `--line`, `--error` and `--warning`.
[[nodiscard]] std::string html_page(std::string_view title, std::string_view body, const Json& data);

}  // namespace charsift::report
