#pragma once

#include "os/http/transport.hpp"

namespace charsift::net {

/// See `Transport::fetch`.
FetchResult fetch_with_curl(const std::string& url, std::chrono::milliseconds timeout, std::uint64_t most_bytes,
                            const std::function<bool(std::string_view)>& take);

}  // namespace charsift::net
