#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "jobs/sql/charsets.hpp"
#include "jobs/sql/statement.hpp"

// What a dump says about its tables, as far as that bears on their text.
namespace charsift::sql {

struct Table;

struct Column {
  enum class Kind : std::uint8_t {
    text,
    binary,
    enumeration,  ///< Its values must stay equal to strings in the schema.
    set,          ///< The same, with commas between them.
    other,        ///< If it holds text at all, then in a syntax of its own, as arrays and JSON do.
    unknown,      ///< The dump does not describe it.
  };

  std::string name;
  Table* table = nullptr;  ///< Null for the text outside rows.
  Kind kind = Kind::unknown;
  bool is_implied = true;  ///< An INSERT that lists no columns has a value for it.
  bool is_in_unique_key = false;
  // The rest is MySQL's.
  const Charset* charset = nullptr;  ///< Before the conversion.
  std::string collation;             ///< After it; empty for the server's default.
  std::vector<std::string> members;  ///< Of an ENUM or SET.
  std::uint32_t length = 0;          ///< Of CHAR, VARCHAR and their binary twins.
  std::uint32_t most_bytes = 0;      ///< Of a TEXT type, after any widening; 0 if no value can exceed it.

  [[nodiscard]] bool is_converted() const noexcept { return charset != nullptr && charset->needs_conversion(); }
  [[nodiscard]] bool is_text() const noexcept {
    return kind == Kind::text || kind == Kind::enumeration || kind == Kind::set;
  }
  [[nodiscard]] bool may_be_text() const noexcept { return is_text() || kind == Kind::unknown; }
};

struct Key {
  struct Part {
    Column* column;
    std::uint32_t prefix;  ///< In characters; 0 for the whole value.
  };

  std::string name;
  std::vector<Part> parts;
  std::uint64_t line = 0;
  bool is_unique = false;
  bool is_partial = false;    ///< It has a WHERE clause, or a part that is not among `parts`.
  bool is_hashed = false;     ///< MariaDB's USING HASH, which lifts the limit on its size.
  bool follows_rows = false;  ///< It is declared after the table's rows, as pg_dump and phpMyAdmin do.

  /// Whether rows can be tested against it as they pass, and a change of text can make two of them equal.
  [[nodiscard]] bool can_collide_in_rows() const noexcept;
};

struct Table {
  std::string name;
  std::string scope;  ///< Its database or schema; empty if the dump does not say.
  std::uint64_t line = 0;
  std::deque<Column> columns;
  std::deque<Key> keys;
  bool has_known_order = false;  ///< `columns` are all of its columns, in order.
  bool has_rows = false;
  bool is_system = false;     ///< One of MySQL's own, which keeps its character sets.
  bool may_gain_keys = true;  ///< False once it has shown that its keys are declared with it.
  const Charset* charset = nullptr;
  std::string collation, engine, row_format;  ///< In small letters.

  [[nodiscard]] Column* find_column(std::string_view column_name);
  /// Adds one of unknown kind if there is none.
  Column& column_named(std::string_view column_name);
};

/// The larger type that `DumpOptions::widen` puts in the place of a column's own.
struct WiderType {
  Token type;
  std::string_view name;
};

class Schema {
 public:
  Schema(Dialect dialect, bool widens) noexcept : dialect_(dialect), widens_(widens) {}

  /// Takes note of CREATE, ALTER, USE and SET search_path, and passes over what it does not know.
  std::vector<WiderType> apply(const Statement& statement, std::uint64_t line);
  /// The table that is named at `at`, which moves behind the name. One that was never created is made up.
  Table& table_at(const Statement& statement, std::size_t& at, std::uint64_t line);

  [[nodiscard]] const std::deque<Table>& tables() const noexcept { return tables_; }
  /// MySQL's own tables must keep their character sets.
  [[nodiscard]] bool is_in_system_database() const noexcept { return dialect_ == Dialect::mysql && scope_ == "mysql"; }
  /// Whether the dump sets the default character set of the current database.
  [[nodiscard]] bool has_database_charset() const { return databases_.contains(scope_); }

 private:
  struct QualifiedName {
    std::string scope, name;  // As they are looked up.
    std::string spelled;      // `name` in the case that it was written in.
    std::string shown;
  };
  struct Defaults {
    const Charset* charset = nullptr;
    std::string collation;
  };

  [[nodiscard]] std::string folded_name(const Statement& statement, std::size_t at) const;
  QualifiedName take_name(const Statement& statement, std::size_t& at) const;
  Table& add_table(const QualifiedName& name, std::uint64_t line);
  static void read_defaults(const Statement& statement, std::size_t at, std::size_t end, Defaults& defaults);
  void create_table(const Statement& statement, std::size_t at, std::uint64_t line);
  void alter_table(const Statement& statement, std::size_t at, std::uint64_t line);
  void create_index(const Statement& statement, std::size_t at, std::uint64_t line);
  void read_item(const Statement& statement, std::size_t at, Table& table, std::uint64_t line);
  void read_column(const Statement& statement, std::size_t at, Table& table, std::uint64_t line);
  void read_mysql_type(const Statement& statement, std::size_t at, std::size_t end, Column& column);
  [[nodiscard]] Column::Kind postgresql_kind(const Statement& statement, std::size_t at, std::size_t end) const;
  void add_key(const Statement& statement, std::size_t at, Table& table, Key key) const;

  Dialect dialect_;
  bool widens_;
  std::deque<Table> tables_;
  std::unordered_map<std::string, Table*> by_name_;  // Under "scope.name", and under ".name" the latest of any scope.
  std::unordered_map<std::string, Table*> by_spelling_;  // On Linux, MySQL tells `Users` from `users`.
  std::map<std::string, Defaults> databases_;
  std::set<std::string> enum_types_;
  std::string scope_;  // The current database or schema.
  std::vector<WiderType> wider_types_;
};

/// The index behind the word TABLE, DATABASE, INDEX and so on in a statement that creates or alters one of `objects`;
/// else 0.
[[nodiscard]] std::size_t behind_object_word(const Statement& statement, std::string_view objects) noexcept;

}  // namespace charsift::sql
