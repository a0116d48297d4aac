#pragma once

#include "jobs/check/page.hpp"

namespace charsift::checking {

/// Outlines the text of a page or style sheet, and fills the page's lists from that.
void fill_lists(Page& page);

}  // namespace charsift::checking
