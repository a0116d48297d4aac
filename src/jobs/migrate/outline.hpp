#pragma once

#include <string_view>

#include "jobs/migrate/kind.hpp"
#include "syntax/outline.hpp"

namespace charsift::migration {

using markup::charset_parameter, markup::range_in, markup::slice;
using markup::Form, markup::Label, markup::Link, markup::Outline;

/// `text` is in any encoding that extends ASCII, and has no byte order mark.
[[nodiscard]] Outline outline_of(std::string_view text, Kind kind);

}  // namespace charsift::migration
