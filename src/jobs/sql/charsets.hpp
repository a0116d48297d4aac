#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "charsift/encoding.hpp"
#include "syntax/sql/lexer.hpp"

// The databases' names for character sets, collations and locales, and what each becomes.
namespace charsift::sql {

struct Charset {
  enum class Kind : std::uint8_t {
    legacy,
    utf8,
    wide,
    ascii,   ///< Also SQL_ASCII. Either says nothing about other bytes.
    binary,  ///< On a connection: each value comes as its column stores it.
  };

  std::string_view name;
  Kind kind;
  std::optional<Encoding> encoding;  ///< Empty if there is none to read it with.
  std::uint8_t most_bytes = 1;       ///< Of a character.

  /// Whether a column must leave it to hold any text. One that is only for ASCII or bytes has no need to.
  [[nodiscard]] bool needs_conversion() const noexcept {
    return kind != Kind::ascii && kind != Kind::binary && name != "utf8mb4";
  }
};

/// Null for a name that the database does not have.
[[nodiscard]] const Charset* find_charset(std::string_view name, Dialect dialect);
/// The character set that one of MySQL's collations belongs to, or null.
[[nodiscard]] const Charset* charset_of_collation(std::string_view collation);

[[nodiscard]] LeadBytes lead_bytes(std::optional<Encoding> encoding) noexcept;

/// What takes the place of a character set's default collation. MySQL and MariaDB both have it, and as it is also what
/// `utf8_general_ci` becomes, columns that could be compared before still can.
inline constexpr std::string_view default_collation = "utf8mb4_general_ci";

/// The collation of utf8mb4 that is nearest to one of MySQL's.
[[nodiscard]] std::string utf8_collation(std::string_view collation);

/// For a locale such as `de_DE.ISO-8859-1`, the one in UTF-8. Nothing if it suits a database in UTF-8 as it is.
[[nodiscard]] std::optional<std::string> utf8_locale(std::string_view locale);

}  // namespace charsift::sql
