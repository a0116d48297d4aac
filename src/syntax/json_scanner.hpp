#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// https://www.rfc-editor.org/rfc/rfc8259, for any number of values in a row, as in JSON Lines. It also takes what
// common writers and configuration files add: comments, a comma before a closing bracket, NaN and Infinity.
namespace charsift::json {

struct Token {
  enum class Kind : std::uint8_t { key, string, malformed };

  Kind kind;
  std::size_t begin, end;    ///< Of a key or string: inside its quotes.
  std::size_t depth = 0;     ///< The number of objects around it. Arrays do not count.
  bool is_first = false;     ///< Of a key: it is its object's first.
  bool is_cut = false;       ///< Of a string: it goes on behind the window.
  bool has_unicode = false;  ///< A `\u`, or a byte above 7F.
};

/// Finds the strings of a stream, window by window. After malformed text it goes on at the next bracket or line.
class Scanner {
 public:
  /// Takes the next token from `window` at `at`, and moves `at` behind it. Without a token, the next window must start
  /// at `at`, which is in the second half of this one. After a cut string it may start between any two of that string's
  /// characters.
  std::optional<Token> next(std::string_view window, std::size_t& at, bool last);

  /// Whether the stream may end here.
  [[nodiscard]] bool is_complete() const noexcept { return open_.empty() && inside_ != Inside::block_comment; }

 private:
  /// `anything` follows malformed text.
  enum class Expected : std::uint8_t { value, key, colon, comma, anything };
  enum class Inside : std::uint8_t { nothing, string, line_comment, block_comment, malformed };

  std::optional<Token> read_string(std::string_view window, std::size_t& at, bool last);
  /// Returns false if the window ends first.
  bool skip_comment(std::string_view window, std::size_t& at, bool last);
  Token skip_malformed(std::string_view window, std::size_t& at, std::size_t from);
  /// Returns whether the grammar allows it here.
  bool take_punctuation(char c);
  bool take_value() noexcept;
  void forget_brackets() noexcept;

  std::vector<char> open_;  // Brackets.
  std::size_t objects_ = 0;
  Expected expected_ = Expected::value;
  Inside inside_ = Inside::nothing;
  bool has_keys_ = false;  // The innermost object.
  bool starts_line_ = true;
};

}  // namespace charsift::json
