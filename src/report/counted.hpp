#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace charsift::report {

/// "1 character", "2 characters".
[[nodiscard]] inline std::string counted(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

}  // namespace charsift::report
