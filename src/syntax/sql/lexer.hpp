#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "syntax/sql/dialect.hpp"

// Cuts SQL into tokens as the database's client and server do. The text is in any encoding that extends ASCII.
namespace charsift::sql {

/// The bytes that start a character whose second byte may look like a backslash or a backtick.
enum class LeadBytes : std::uint8_t { none, gbk, big5, shift_jis };

/// Whether `text` has such a character at `at`.
[[nodiscard]] bool is_pair(std::string_view text, std::size_t at, LeadBytes leads) noexcept;

/// The offset of the first of two bytes that is not part of such a character, or the size.
[[nodiscard]] std::size_t find_either(std::string_view text, char first, char second, LeadBytes leads) noexcept;

enum class TokenKind : std::uint8_t {
  end,
  word,  ///< A keyword, bare name, variable or number.
  symbol,
  delimiter,
  name,  ///< In quotes that only names have.
  string,
  comment,
  version_mark,  ///< `/*!40101` or its `*/`. MySQL runs what stands between them.
  unterminated,  ///< A string, name or comment that the text ends in.
};

/// How a token's content spells its value.
enum class Quoting : std::uint8_t {
  none,
  doubled,     ///< Only the quote is special, and is written twice.
  mysql,       ///< https://dev.mysql.com/doc/refman/8.4/en/string-literals.html
  postgresql,  ///< `E'...'`: https://www.postgresql.org/docs/current/sql-syntax-lexical.html
  copy,        ///< A field of COPY's text format: https://www.postgresql.org/docs/current/sql-copy.html
  unistr,      ///< The argument of SQLite's `unistr()`. Only a parser can tell that a string is one.
  hex,
};

/// Offsets have 32 bits, so a text must be shorter than 4 GiB.
struct Token {
  std::uint32_t begin = 0, end = 0;
  TokenKind kind = TokenKind::end;
  Quoting quoting = Quoting::none;
  LeadBytes leads = LeadBytes::none;
  char quote = '\0';
  std::uint8_t opener_size = 0, closer_size = 0;
  bool has_non_ascii = false;  ///< In its bytes, or perhaps in an escape that gives a number.
  bool has_escapes = false;

  [[nodiscard]] std::string_view whole(std::string_view text) const noexcept {
    return {text.data() + begin, end - begin};
  }
  [[nodiscard]] std::string_view content(std::string_view text) const noexcept {
    return {text.data() + begin + opener_size, end - begin - opener_size - closer_size};
  }
};

/// What a dump's own statements change as it goes.
struct LexerRules {
  Dialect dialect = Dialect::mysql;
  bool backslash_escapes = true;  ///< In ordinary strings.
  bool ansi_quotes = false;       ///< In MySQL, double quotes hold names. Elsewhere they always do.
  LeadBytes leads = LeadBytes::none;
  std::string delimiter = ";";  ///< Not empty, and shorter than `lookahead`.
};

/// A token cannot depend on more than this many bytes behind its end.
inline constexpr std::size_t lookahead = 256;

/// The first token from `at` on, behind any white space.
[[nodiscard]] Token next_token(std::string_view text, std::size_t at, const LexerRules& rules) noexcept;

/// The field of a COPY row that starts at `at`, without the tab or line end behind it.
[[nodiscard]] Token next_copy_field(std::string_view text, std::size_t at, LeadBytes leads) noexcept;

/// The text from `at` up to its line end, as a comment.
[[nodiscard]] Token rest_of_line(std::string_view text, std::size_t at) noexcept;

}  // namespace charsift::sql
