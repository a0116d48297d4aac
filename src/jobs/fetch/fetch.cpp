#include "jobs/fetch/fetch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

#include "base/ascii.hpp"
#include "charsift/percent.hpp"
#include "jobs/warc/body.hpp"
#include "text/unicode/host_name.hpp"

namespace charsift::net {
namespace {

constexpr int most_redirects = 20;  // As in browsers.

// As typed, copied from an address bar or sent in a redirect, a URL can hold spaces and letters beyond ASCII.
std::string in_ascii(std::string_view url) {
  const std::size_t authority = url.find("//") + 2, path = std::min(url.find_first_of("/?#", authority), url.size());
  const std::size_t host = std::max(authority, url.substr(0, path).rfind('@') + 1);
  const std::size_t port = std::min(url.find(':', host), path);
  return fmt::format("{}{}{}{}", url.substr(0, host),
                     unicode::host_in_ascii(percent_decode(url.substr(host, port - host))),
                     url.substr(port, path - port), percent_encode(url.substr(path), {.set = PercentSet::fragment}));
}

[[noreturn]] void fail(const std::string& url, std::string_view reason) {
  throw os::Error(fmt::format("{}: cannot fetch: {}", url, reason));
}

std::string too_large(const FetchLimits& limits) {
  return fmt::format("it is larger than {} bytes; --max-size allows more", limits.bytes);
}

// Follows redirects, and leaves the last address in `address`.
FetchResult download(const std::string& url, std::string& address, const FetchLimits& limits, os::File& body) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(limits.seconds);
  std::exception_ptr write_failure;
  const auto take = [&](std::string_view bytes) {
    try {
      body.write(bytes);
    } catch (const os::Error&) {
      write_failure = std::current_exception();
    }
    return !write_failure;
  };
  for (int redirects = 0; redirects <= most_redirects; ++redirects) {
    if (!is_url(address)) fail(url, "only http and https are followed");
    address = in_ascii(address);
    const auto time_left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    FetchResult result =
        transport().fetch(address, std::max(time_left, std::chrono::milliseconds(1)), limits.bytes, take);
    if (write_failure) std::rethrow_exception(write_failure);
    if (result.timed_out) fail(url, fmt::format("it took more than {} s; --timeout allows more", limits.seconds));
    if (result.too_large) fail(url, too_large(limits));
    if (!result.error.empty()) fail(url, result.error);
    if (result.redirect.empty()) return result;
    address = std::move(result.redirect);
  }
  fail(url, fmt::format("it redirects more than {} times", most_redirects));
}

// libcurl could unpack the body, but takes half a compressed stream for a whole one.
os::File unpack(const std::string& url, os::File packed, warc::Response response, const FetchLimits& limits) {
  const std::string bytes = packed.read_all();
  response.body = bytes;
  warc::BodyReader reader;
  const warc::Body body = reader.read(response, warc::Extent::whole, static_cast<std::size_t>(limits.bytes));
  if (body.oversized) fail(url, too_large(limits));
  if (body.cut || body.corrupt || body.lacks_coding)
    fail(url, fmt::format("its body ({}) is cut short or damaged", response.content_codings));
  os::File unpacked = os::File::create_scratch(url);
  unpacked.write(body.bytes);
  unpacked.rewind();
  return unpacked;
}

}  // namespace

bool is_url(std::string_view path) noexcept {
  return starts_with_any_case(path, "http://") || starts_with_any_case(path, "https://");
}

Download fetch(const std::string& url, const FetchLimits& limits) {
  os::File body = os::File::create_scratch(url);
  std::string address = url;
  FetchResult result = download(url, address, limits, body);
  if (result.status < 200 || result.status > 299)
    fail(url, fmt::format("the server answered with status {}", result.status));
  const warc::Response response{.status = static_cast<std::uint16_t>(result.status),
                                .content_codings = result.content_encoding,
                                .content_range = result.content_range};
  if (response.is_part()) fail(url, "the server sent only a part of it (status 206)");
  body.rewind();
  return {result.content_encoding.empty() ? std::move(body) : unpack(url, std::move(body), response, limits),
          std::move(address), std::move(result.content_type)};
}

}  // namespace charsift::net
