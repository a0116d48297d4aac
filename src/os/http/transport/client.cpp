#include "os/http/transport/client.hpp"

#include <curl/curl.h>

#include <memory>

#include "os/http/transport/authorities.hpp"

namespace charsift::net {
namespace {

long status_of(CURL* curl) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

struct Body {
  CURL* curl;
  const std::function<bool(std::string_view)>& take;
  std::uint64_t room;
  bool too_large = false;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  Body& body = *static_cast<Body*>(context);
  body.too_large = size > body.room;
  if (body.too_large || (status_of(body.curl) < 300 && !body.take({bytes, size}))) return 0;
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

}  // namespace

FetchResult fetch_with_curl(const std::string& url, std::chrono::milliseconds timeout, std::uint64_t most_bytes,
                            const std::function<bool(std::string_view)>& take) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  char detail[CURL_ERROR_SIZE] = "";
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(started == CURLE_OK ? curl_easy_init() : nullptr,
                                                      curl_easy_cleanup);
  CURL* curl = handle.get();
  if (curl == nullptr || curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https") != CURLE_OK) {
    return {.error = "libcurl cannot start"};
  }
  Body body{curl, take, most_bytes};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip, deflate, br, zstd");
  curl_easy_setopt(curl, CURLOPT_HTTP_CONTENT_DECODING, 0L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "charsift/" CHARSIFT_VERSION);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(most_bytes));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  set_authorities(curl);

  const CURLcode code = curl_easy_perform(curl);
  if (code != CURLE_OK) {
    return {.error = *detail != '\0' ? detail : curl_easy_strerror(code),
            .timed_out = code == CURLE_OPERATION_TIMEDOUT,
            .too_large = body.too_large || code == CURLE_FILESIZE_EXCEEDED};
  }
  const char* redirect = nullptr;
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
  return {.status = status_of(curl),
          .redirect = redirect != nullptr ? redirect : "",
          .content_type = joined_header(curl, "Content-Type"),
          .content_encoding = joined_header(curl, "Content-Encoding"),
          .content_range = joined_header(curl, "Content-Range")};
}

}  // namespace charsift::net
