#pragma once

#include <string>
#include <string_view>

#include "os/file.hpp"
#include "os/http/transport.hpp"

namespace charsift::net {

/// Whether it starts with `http://` or `https://`.
[[nodiscard]] bool is_url(std::string_view path) noexcept;

struct Download {
  os::File body;  ///< Decompressed, in a file without a name, so that memory stays bounded.
  std::string final_url, content_type;
};

/// Throws `os::Error` unless the answer, after redirects, is a success.
[[nodiscard]] Download fetch(const std::string& url, const FetchLimits& limits);

}  // namespace charsift::net
