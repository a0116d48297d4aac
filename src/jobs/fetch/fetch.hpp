#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "os/file.hpp"
#include "os/http/transport.hpp"

namespace charsift::net {

struct FetchLimits {
  long seconds = 30;
  std::uint64_t bytes = std::uint64_t{256} << 20;  ///< Before and after decompression.
};

/// Whether it starts with `http://` or `https://`.
[[nodiscard]] bool is_url(std::string_view path) noexcept;

struct Download {
  os::File body;  ///< Decompressed, in a file without a name, so that memory stays bounded.
  std::string final_url, content_type;
};

/// Throws `os::Error` unless the answer, after redirects, is a success, and whole.
[[nodiscard]] Download fetch(const std::string& url, const FetchLimits& limits);

}  // namespace charsift::net
