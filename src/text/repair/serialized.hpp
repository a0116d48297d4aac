#pragma once

#include <cstddef>
#include <string_view>

namespace charsift::repair {

/// Follows whether a stream is inside a string that PHP serialized, as in `s:5:"café";`, also where SQL, JSON or CSV
/// has escaped the quotes. Such a string states its length in bytes.
class SerializedStrings {
 public:
  /// For offsets of one window that do not decrease.
  bool is_inside(std::string_view window, std::size_t offset) noexcept;
  /// The next window starts at `size`.
  void end_window(std::string_view window, std::size_t size) noexcept;

 private:
  std::size_t seen_ = 0;
  bool inside_ = false;
};

}  // namespace charsift::repair
