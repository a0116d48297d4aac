#pragma once

#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

namespace charsift {

/// Every name that `encoding_for_name` knows for `encoding`, with repeats. A label that is also the name of a stricter
/// encoding, such as `latin1`, is listed under both.
[[nodiscard]] std::vector<std::string_view> known_names(Encoding encoding);

}  // namespace charsift
