#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace charsift::article {

/// Both count from 1. A column is a character of the source, and a line ends with LF, CR LF or CR.
struct Position {
  std::uint64_t line = 1, column = 1;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// Finds positions in a block of UTF-8 when they are wanted. Asking in ascending order takes linear time in all.
class Locator {
 public:
  Locator(std::string_view text, Position start) noexcept : text_(text), start_(start), position_(start) {}

  /// `place` points into the text, or to its end.
  [[nodiscard]] Position at(const char* place) noexcept;

 private:
  std::string_view text_;
  Position start_, position_;
  std::size_t offset_ = 0;  // Of `position_`.
};

}  // namespace charsift::article
