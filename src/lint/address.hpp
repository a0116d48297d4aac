#pragma once

#include <string_view>

#include "core/ascii.hpp"

namespace charsift::lint {

/// Whether a URL is relative, or of a scheme that is percent-encoded. `javascript:`, `data:` and `tel:` are written
/// freely.
inline bool is_address(std::string_view url) {
  const std::size_t end = url.find_first_of(":/?#");
  if (end == std::string_view::npos || url[end] != ':') return true;
  const std::string scheme = lowercase(url.substr(0, end));
  return scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "mailto";
}

}  // namespace charsift::lint
