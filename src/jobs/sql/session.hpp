#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/sql/charsets.hpp"
#include "jobs/sql/input.hpp"
#include "jobs/sql/statement.hpp"

namespace charsift::sql {

/// Follows the settings that decide how a dump's further bytes are read, as the server that loads it would.
class Session {
 public:
  /// `from` overrides every label. If it is UTF-8, a label still stands for the bytes that are not.
  Session(Dialect dialect, bool backslash_escapes, std::optional<Encoding> from);

  /// For a statement that starts with SET. Stops at an encoding that cannot be read.
  void apply(const Statement& set, Input& input);
  /// The same for a name alone, which is at `offset`.
  void set_charset(std::string_view name, std::size_t offset, Input& input);
  /// A new connection has no label.
  void reconnect() noexcept { is_labelled_ = false; }
  void set_delimiter(std::string_view delimiter) { rules_.delimiter = delimiter; }

  [[nodiscard]] const LexerRules& rules() const noexcept { return rules_; }
  [[nodiscard]] Dialect dialect() const noexcept { return rules_.dialect; }
  /// The label in force, or null.
  [[nodiscard]] const Charset* charset() const noexcept { return charset_; }
  /// Whether the dump has named the encoding of the whole connection.
  [[nodiscard]] bool is_labelled() const noexcept { return is_labelled_; }
  /// For bytes under the label `charset`, which may be null, that go to a column in `column_charset`.
  [[nodiscard]] Decoding decoding(const Charset* charset, const Charset* column_charset = nullptr) const noexcept;

 private:
  void assign(const std::string& variable, const std::string& value, std::size_t offset, Input& input);
  void use_charset(const Charset* charset) noexcept;

  LexerRules rules_;
  std::optional<Encoding> from_;
  const Charset* charset_ = nullptr;
  bool is_labelled_ = false;
  std::map<std::string, std::string> variables_;  // A dump saves settings in `@names`, and restores them from there.
};

}  // namespace charsift::sql
