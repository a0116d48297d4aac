#pragma once

#include <string_view>

#include "jobs/check/page.hpp"

// The one pass over a page's text that fills its lists.
namespace charsift::checking {

void outline_markup(Page& page);

/// `sheet` is a part of the page's text.
void outline_css(Page& page, std::string_view sheet);

}  // namespace charsift::checking
