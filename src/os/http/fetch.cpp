#include "os/http/fetch.hpp"

#include <exception>
#include <utility>

#include "base/ascii.hpp"
#include "charsift/percent.hpp"

namespace charsift::net {
namespace {

// As typed or copied from an address bar, a URL can hold spaces and letters beyond ASCII. libcurl converts the host.
std::string escape_typed(const std::string& url) {
  std::string escaped = url.substr(0, url.find_first_of("/?#", url.find("//") + 2));
  return escaped + percent_encode(url.substr(escaped.size()), {.set = PercentSet::fragment});
}

}  // namespace

bool is_url(std::string_view path) noexcept {
  return starts_with_any_case(path, "http://") || starts_with_any_case(path, "https://");
}

Download fetch(const std::string& url, const FetchLimits& limits) {
  os::File body = os::File::create_scratch(url);
  std::exception_ptr write_failure;
  FetchResult result = transport().fetch(escape_typed(url), limits, [&](std::string_view bytes) {
    try {
      body.write(bytes);
    } catch (const os::Error&) {
      write_failure = std::current_exception();
    }
    return !write_failure;
  });
  if (write_failure) std::rethrow_exception(write_failure);
  if (!result.error.empty()) throw os::Error(url + ": cannot fetch: " + result.error);
  body.rewind();
  return {std::move(body), std::move(result.final_url), std::move(result.content_type)};
}

}  // namespace charsift::net
