#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "charsift/sniff.hpp"

namespace charsift::loading {

/// UTF-16, UTF-32 or EBCDIC, from the bytes that spell the start of an XML document with no byte order mark.
/// HTML knows only the UTF-16 patterns, and other types none.
[[nodiscard]] std::optional<Encoding> encoding_from_xml_pattern(std::string_view head,
                                                                std::optional<DocumentType> type);

/// Translates the characters of an XML declaration, on which the EBCDIC pages agree; others become spaces.
[[nodiscard]] std::string ebcdic_to_ascii(std::string_view bytes);

}  // namespace charsift::loading
