#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "syntax/sql/lexer.hpp"

namespace charsift::sql {

/// Reads a token's value, and writes another value in the same style: `''` stays `''`, and a raw line end stays raw.
class Literal {
 public:
  explicit Literal(const Token& token) noexcept : token_(token) {}

  /// The value of `content`, which is all or part of the token's. It points into `content` or into `buffer`.
  std::string_view read(std::string_view content, std::string& buffer);
  /// Appends the content that spells `value`, for a connection in UTF-8.
  void write(std::string_view value, std::string& out) const;

  /// Whether an escape gave a character by its number. That character is in UTF-8, whatever the rest is in.
  [[nodiscard]] bool has_code_points() const noexcept { return has_code_points_; }
  /// Whether a backslash stood before an ASCII byte that needs none, as no dump program writes it.
  [[nodiscard]] bool has_needless_escape() const noexcept { return has_needless_escape_; }

 private:
  void read_escape(std::string_view& rest, std::string& out);
  bool read_code_point(std::string_view& rest, std::string& out);

  Token token_;
  std::uint64_t escaped_ = 0;  // Bit n is set if the byte n was written with a backslash.
  bool has_small_digits_ = false, has_code_points_ = false, has_needless_escape_ = false;
};

}  // namespace charsift::sql
