#pragma once

#include <string_view>

#include "lint/page.hpp"

// The one pass over a page's text that fills its lists.
namespace charsift::lint {

void outline_markup(Page& page);

/// `sheet` is a part of the page's text.
void outline_css(Page& page, std::string_view sheet);

}  // namespace charsift::lint
