#pragma once

#include <cstdint>
#include <stdexcept>

namespace charsift::cli {

/// The exit status. Of several files, the worst counts.
enum class Exit : std::uint8_t { done, bad_data, trouble };

/// Wrong usage; the message says what to do.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace charsift::cli
