#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "syntax/sql/lexer.hpp"

namespace charsift::sql {

/// The part of a dump that has been read and not yet written. Offsets, also those of tokens, count from its start.
class Input {
 public:
  explicit Input(std::function<std::size_t(std::span<char>)> read) : read_(std::move(read)) {}

  /// Valid until more is read.
  [[nodiscard]] std::string_view text() const noexcept { return held_; }
  [[nodiscard]] std::size_t position() const noexcept { return position_; }
  void seek(std::size_t position) noexcept { position_ = position; }

  /// Takes the token that `scan(text, position)` finds, reading on until further bytes could not change it.
  template <typename Scan>
  Token take(Scan scan) {
    while (true) {
      const Token token = scan(text(), position_);
      if (token.end + lookahead <= held_.size() || has_ended_) return position_ = token.end, token;
      read_more();
    }
  }
  /// The next `size` bytes, or all that are left.
  std::string_view peek(std::size_t size) {
    while (held_.size() - position_ < size && !has_ended_) read_more();
    return text().substr(position_, size);
  }
  /// Drops the text before the position, which becomes 0.
  void release();

  [[nodiscard]] std::uint64_t dump_offset(std::size_t offset) const noexcept { return released_ + offset; }
  /// As the databases count: a CR, which may stand in a string, ends no line. Quick near the last offset asked for.
  std::uint64_t line_at(std::size_t offset) noexcept;
  /// Throws `DumpError`.
  [[noreturn]] void fail(std::size_t offset, std::string_view cause);

 private:
  void read_more();

  std::function<std::size_t(std::span<char>)> read_;
  std::string held_;
  std::size_t position_ = 0;
  bool has_ended_ = false;
  std::uint64_t released_ = 0;
  std::size_t counted_ = 0;
  std::uint64_t line_ = 1;  // At `counted_`.
};

}  // namespace charsift::sql
