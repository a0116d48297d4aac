#pragma once

#include <string_view>

#include "charsift/sniff.hpp"
#include "os/file.hpp"
#include "os/http/transport.hpp"

namespace charsift::net {

/// A file as a client wants it: labelled with its real encoding, or transcoded, or refused with 406.
[[nodiscard]] Response represent(os::File file, SniffOptions source, std::string_view accept_charset);

/// A response whose body is one sentence.
[[nodiscard]] Response plain_response(int status, std::string_view sentence);

}  // namespace charsift::net
