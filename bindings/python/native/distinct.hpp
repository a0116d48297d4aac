#pragma once

#include <string>
#include <string_view>

#include "charsift/encoding.hpp"

namespace charsift::python {

/// The characters beyond ASCII of text in a multi-byte legacy encoding other than ISO-2022-JP, with few repeats. The
/// result is malformed if the text is, so it can stand for the text when two decoders are compared.
[[nodiscard]] std::string distinct_characters(std::string_view bytes, Encoding encoding);

}  // namespace charsift::python
