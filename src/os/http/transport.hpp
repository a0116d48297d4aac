#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The border of the piece that holds libcurl and cpp-httplib. Loading those and TLS would take most of the command's
// start, so the piece is loaded on first use. It holds nothing else, and no exception crosses the border.
namespace charsift::net {

struct FetchLimits {
  long seconds = 30;
  std::uint64_t bytes = std::uint64_t{256} << 20;  ///< After decompression.
};

struct FetchResult {
  std::string error;  ///< Why it failed; empty if it did not.
  std::string final_url;
  std::string content_type;  ///< The last response's headers of that name, joined.
};

struct Request {
  std::string_view method, target;  ///< The target is as it was sent, with its escapes and query.
  std::string accept_charset;
};

struct Response {
  int status = 200;
  std::string content_type;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string text;  ///< The body, unless `read_file` is set.
  /// Reads from the file that is the body. Returns how many bytes came, which is 0 on a failure.
  std::function<std::size_t(std::uint64_t offset, std::span<char> room)> read_file;
  std::uint64_t file_size = 0;
};

struct Listener {
  std::string host;
  int port;  ///< 0 takes any free one.
  std::function<void(int port)> on_listening;
  std::function<Response(const Request&)> respond;  ///< Called by several threads at once.
};

struct Transport {
  /// `take` gets the body in pieces, and returns false to give up.
  FetchResult (*fetch)(const std::string& url, const FetchLimits& limits,
                       const std::function<bool(std::string_view)>& take);
  /// Returns only if it fails, with the reason.
  std::string (*listen)(const Listener& listener);
};

/// Throws `os::Error` if the piece cannot be loaded.
[[nodiscard]] const Transport& transport();

}  // namespace charsift::net
