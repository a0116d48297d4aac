#include "os/http/transport/client.hpp"

#include <curl/curl.h>

#include <memory>

#include "os/http/transport/authorities.hpp"

namespace charsift::net {
namespace {

constexpr long most_redirects = 20;  // As in browsers.

struct Body {
  const std::function<bool(std::string_view)>& take;
  std::uint64_t room;
  bool too_large = false;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  Body& body = *static_cast<Body*>(context);
  body.too_large = size > body.room;
  if (body.too_large || !body.take({bytes, size})) return 0;
  body.room -= size;
  return size;
}

std::string joined_header(CURL* curl, const char* name) {
  std::string joined;
  curl_header* header = nullptr;
  for (std::size_t index = 0; curl_easy_header(curl, name, index, CURLH_HEADER, -1, &header) == CURLHE_OK; ++index) {
    joined.append(index == 0 ? "" : ", ").append(header->value);
  }
  return joined;
}

std::string explain(CURLcode code, const char* detail, const FetchLimits& limits) {
  switch (code) {
    case CURLE_OPERATION_TIMEDOUT:
      return "it took more than " + std::to_string(limits.seconds) + " s; --timeout allows more";
    case CURLE_FILESIZE_EXCEEDED:
      return "it is larger than " + std::to_string(limits.bytes) + " bytes; --max-size allows more";
    case CURLE_TOO_MANY_REDIRECTS:
      return "it redirects more than " + std::to_string(most_redirects) + " times";
    case CURLE_UNSUPPORTED_PROTOCOL:
      return std::string("only http and https are followed (") + detail + ")";
    default:
      return *detail != '\0' ? detail : curl_easy_strerror(code);
  }
}

}  // namespace

FetchResult fetch_with_curl(const std::string& url, const FetchLimits& limits,
                            const std::function<bool(std::string_view)>& take) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  char detail[CURL_ERROR_SIZE] = "";
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(started == CURLE_OK ? curl_easy_init() : nullptr,
                                                      curl_easy_cleanup);
  CURL* curl = handle.get();
  // It also bounds redirects.
  if (curl == nullptr || curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https") != CURLE_OK) {
    return {.error = "libcurl cannot start"};
  }
  Body body{take, limits.bytes};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, most_redirects);
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "charsift/" CHARSIFT_VERSION);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, limits.seconds);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(limits.bytes));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  set_authorities(curl);

  const CURLcode code = curl_easy_perform(curl);
  if (code != CURLE_OK) return {.error = explain(body.too_large ? CURLE_FILESIZE_EXCEEDED : code, detail, limits)};
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status < 200 || status > 299) return {.error = "the server answered with status " + std::to_string(status)};
  const char* final_url = url.c_str();
  curl_easy_getinfo(curl, CURLINFO_EFFECTIVE_URL, &final_url);
  return {.final_url = final_url, .content_type = joined_header(curl, "Content-Type")};
}

}  // namespace charsift::net
