#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"

namespace charsift {

/// Every name that `encoding_for_name` knows for `encoding`, with repeats. A label that is also the name of a stricter
/// encoding, such as `latin1`, is listed under both.
[[nodiscard]] std::vector<std::string_view> known_names(Encoding encoding);

/// Looks up the label of an XML declaration that was read as ASCII. Beyond the web's labels, XML may name any encoding
/// in which those bytes are still a declaration: not UTF-32 or EBCDIC.
[[nodiscard]] std::optional<Encoding> encoding_for_xml_label(std::string_view label);

}  // namespace charsift
