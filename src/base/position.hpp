#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

// Lines and columns, counted one way for every job: CR, LF and CR LF each end a line.
namespace charsift {

/// Both count from 1. A column is a code point.
struct Position {
  std::uint64_t line = 1, column = 1;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// Follows UTF-8 as it streams by. Lines are also right for any bytes in which CR and LF are themselves.
class PositionCounter {
 public:
  explicit PositionCounter(Position start = {}) noexcept : position_(start) {}

  void advance(std::string_view text) noexcept;
  /// Of the next character. The LF of a CR LF counts as the start of the next line.
  [[nodiscard]] Position position() const noexcept { return position_; }
  [[nodiscard]] std::uint64_t line() const noexcept { return position_.line; }

 private:
  Position position_;
  bool after_cr_ = false;  // The LF of a CR LF may come in the next piece.
};

/// Finds positions in a whole text when they are wanted. Asking in ascending order takes linear time in all.
class PositionFinder {
 public:
  explicit PositionFinder(std::string_view text, Position start = {}) noexcept
      : text_(text), start_(start), counter_(start) {}

  /// `offset` is at most the size of the text.
  [[nodiscard]] Position at(std::size_t offset) noexcept;
  /// `place` points into the text, or to its end.
  [[nodiscard]] Position at(const char* place) noexcept { return at(static_cast<std::size_t>(place - text_.data())); }

 private:
  std::string_view text_;
  Position start_;
  PositionCounter counter_;
  std::size_t counted_ = 0;
};

[[nodiscard]] inline std::uint64_t line_at(std::string_view text, std::size_t offset) noexcept {
  return PositionFinder(text).at(offset).line;
}

}  // namespace charsift
