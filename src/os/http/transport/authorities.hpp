#pragma once

#include <curl/curl.h>

#include <cstdlib>
#include <filesystem>

namespace charsift::net {

/// Tells libcurl which certificate authorities to trust, where its own default would not do.
inline void set_authorities(CURL* curl) {
  // The curl command reads this variable, but the library does not.
  const char* chosen = std::getenv("CURL_CA_BUNDLE");
  if (chosen != nullptr && *chosen == '\0') chosen = nullptr;
  if (chosen != nullptr) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);  // The system's folder of authorities.
  // A libcurl that comes with charsift looks where its builder kept them. On Windows it names no file, and asks the
  // system.
  const auto exists = [](const char* path) {
    std::error_code unknown;
    return std::filesystem::exists(path, unknown);
  };
  const char* own = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &own);
  const bool is_lost = own != nullptr && !exists(own);
  // Debian, Arch and Alpine; Fedora and Red Hat; SUSE; others.
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (chosen == nullptr && is_lost && exists(path)) chosen = path;
  }
  if (chosen != nullptr) curl_easy_setopt(curl, CURLOPT_CAINFO, chosen);
}

}  // namespace charsift::net
