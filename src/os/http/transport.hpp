#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "charsift/stage.hpp"

// The border of the piece that holds libcurl and Boost.Beast. Loading libcurl and TLS would take most of the command's
// start, so the piece is loaded on first use. It holds nothing else, and no exception crosses the border.
namespace charsift::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct FetchResult {
  std::string error;  ///< Why it failed; empty if it did not.
  bool timed_out = false, too_large = false;
  long status = 0;
  std::string redirect;                                       ///< The absolute address, if the answer is one.
  std::string content_type, content_encoding, content_range;  ///< Repeated headers are joined.
};

/// Both strings are empty if the request is malformed.
struct Request {
  std::string method, target;  ///< The target is as it was sent, with its escapes and query.
  Headers headers;
};

struct Response {
  int status = 200;
  std::string content_type;
  Headers headers;
  std::string text;  ///< The body, unless `read_file` is set.
  /// Reads from the file that has the body. Returns how many bytes came, which is 0 on a failure.
  std::function<std::size_t(std::uint64_t offset, std::span<char> room)> read_file;
  ByteRange file_range;
};

struct Listener {
  std::string host;
  int port;  ///< 0 takes any free one.
  std::function<void(int port)> on_listening;
  std::function<Response(const Request&)> respond;  ///< Called by several threads at once.
};

struct Transport {
  /// One GET. `take` gets the body of a success in pieces, still compressed, and returns false to give up.
  FetchResult (*fetch)(const std::string& url, std::chrono::milliseconds timeout, std::uint64_t most_bytes,
                       const std::function<bool(std::string_view)>& take);
  /// Returns only if it fails, with the reason.
  std::string (*listen)(const Listener& listener);
};

/// Throws `os::Error` if the piece cannot be loaded.
[[nodiscard]] const Transport& transport();

}  // namespace charsift::net
