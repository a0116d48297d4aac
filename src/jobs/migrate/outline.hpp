#pragma once

#include <string_view>

#include <vector>
#include "base/edit.hpp"
#include "jobs/migrate/kind.hpp"
#include "syntax/outline.hpp"

namespace charsift::migration {

using markup::charset_parameter, markup::range_in, markup::slice;
using markup::FileUse, markup::Form, markup::Label, markup::Link, markup::Outline;

/// `text` is in any encoding that extends ASCII, and has no byte order mark.
[[nodiscard]] Outline outline_of(std::string_view text, Kind kind, Platform platform = Platform::none);

/// Edits that write a page's references as their characters, where those are the same to a browser.
[[nodiscard]] std::vector<Edit> needless_references(std::string_view text, Kind kind, Platform platform);

}  // namespace charsift::migration
