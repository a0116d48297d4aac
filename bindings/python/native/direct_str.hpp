#pragma once

#include <string_view>

#include "charsift/decoder.hpp"
#include "str.hpp"

namespace charsift::python {

/// Makes a str of the right size and width first, and decodes into it. `decoder` is fresh, and stops at a fault. Gives
/// null for what is left to `StrBuilder`: bytes that have a fault, rare encodings, and more than a signal can wait for.
[[nodiscard]] py::object decode_directly(std::string_view bytes, const Decoder& decoder);

}  // namespace charsift::python
