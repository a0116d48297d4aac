#pragma once

#include <string_view>

#include "charsift/sniff.hpp"
#include "io/file.hpp"
#include "net/transport.hpp"

namespace charsift::net {

/// A file as a client wants it: labelled with its real encoding, or transcoded, or refused with 406.
[[nodiscard]] Response represent(io::File file, SniffOptions source, std::string_view accept_charset);

/// A response whose body is one sentence.
[[nodiscard]] Response plain_response(int status, std::string_view sentence);

}  // namespace charsift::net
