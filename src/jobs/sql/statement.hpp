#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/word_list.hpp"
#include "charsift/encoding.hpp"
#include "syntax/sql/lexer.hpp"

namespace charsift::sql {

/// How bytes become text, before any repair.
struct Decoding {
  std::optional<Encoding> encoding;  ///< Empty if nothing speaks for any but UTF-8.
  bool is_binding = false;           ///< Else bytes that are well-formed UTF-8 are taken for that.
};

/// The tokens of a statement, or of one value in a row, without comments. Any index may be asked about.
class Statement {
 public:
  Statement(std::span<const Token> tokens, std::string_view text, Decoding names) noexcept
      : tokens_(tokens), text_(text), names_(names) {}

  [[nodiscard]] std::size_t size() const noexcept { return tokens_.size(); }
  [[nodiscard]] Token operator[](std::size_t index) const noexcept { return index < size() ? tokens_[index] : Token{}; }

  /// Empty for another kind of token.
  [[nodiscard]] std::string_view word(std::size_t index) const noexcept {
    return index < size() && tokens_[index].kind == TokenKind::word ? tokens_[index].whole(text_) : "";
  }
  /// Whether it is one of some words, in any case.
  [[nodiscard]] bool is(std::size_t index, std::string_view words) const noexcept {
    return !word(index).empty() && is_among(word(index), words);
  }
  [[nodiscard]] bool is(std::size_t index, char symbol) const noexcept {
    return index < size() && tokens_[index].kind == TokenKind::symbol && text_[tokens_[index].begin] == symbol;
  }
  [[nodiscard]] bool is_string(std::size_t index) const noexcept { return (*this)[index].kind == TokenKind::string; }
  /// A word, or anything in quotes: SQLite and MySQL also take strings for names.
  [[nodiscard]] bool can_be_name(std::size_t index) const noexcept {
    return is_string(index) || (*this)[index].kind == TokenKind::word || (*this)[index].kind == TokenKind::name;
  }
  /// Its value in UTF-8; empty unless it `can_be_name`.
  [[nodiscard]] std::string value(std::size_t index) const;

  /// The first index from `index` on that is none of `words`.
  [[nodiscard]] std::size_t skip(std::size_t index, std::string_view words) const noexcept {
    while (is(index, words)) ++index;
    return index;
  }
  /// The next index, or the one behind the closing parenthesis if this is an opening one.
  [[nodiscard]] std::size_t step_over(std::size_t index) const noexcept;
  /// The comma or parenthesis that ends the item of a list in which `index` is, or else the size.
  [[nodiscard]] std::size_t item_end(std::size_t index) const noexcept;

 private:
  std::span<const Token> tokens_;
  std::string_view text_;
  Decoding names_;
};

}  // namespace charsift::sql
