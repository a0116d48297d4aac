#pragma once

#include <string_view>

namespace charsift::net {

/// By the extension; empty if that is not known. Of `index.html.ru`, the last known one counts.
[[nodiscard]] std::string_view media_type_of(std::string_view file_name);

}  // namespace charsift::net
