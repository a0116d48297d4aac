#include "jobs/sql/schema.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace charsift::sql {
namespace {

constexpr std::size_t most_columns = 32767;  // SQLite's limit, the highest of all.

/// The number in the parentheses at `at`, or 0.
std::uint32_t length_at(const Statement& statement, std::size_t at) {
  const std::string_view digits = statement.is(at, '(') ? statement.word(at + 1) : "";
  std::uint32_t length = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), length);
  return length;
}

/// The first of `words` from `at` to `end`, outside parentheses; else `end`.
std::size_t find_word(const Statement& statement, std::size_t at, std::size_t end, std::string_view words) {
  while (at < end && !statement.is(at, words)) at = statement.step_over(at);
  return std::min(at, end);
}

std::size_t skip_if_exists(const Statement& statement, std::size_t at) {
  return statement.is(at, "IF") ? statement.skip(at + 1, "NOT EXISTS") : at;
}

/// The value of an option such as `ENGINE=InnoDB`.
std::string option_value(const Statement& statement, std::size_t at, std::string_view names) {
  at = find_word(statement, at, statement.size(), names) + 1;
  return lowercase(statement.value(statement.is(at, '=') ? at + 1 : at));
}

void store_key(Table& table, Key key) {
  key.follows_rows = table.has_rows;
  if (key.can_collide_in_rows()) {
    for (const Key::Part& part : key.parts) part.column->is_in_unique_key = true;
  }
  table.keys.push_back(std::move(key));
}

}  // namespace

bool Key::can_collide_in_rows() const noexcept {
  const auto may_be_text = [](const Part& part) { return part.column->may_be_text(); };
  return is_unique && !follows_rows && std::ranges::any_of(parts, may_be_text);
}

Column* Table::find_column(std::string_view column_name) {
  // Only PostgreSQL tells names apart by case, so the exact one comes first.
  auto found = std::ranges::find(columns, column_name, &Column::name);
  if (found == columns.end()) {
    found =
        std::ranges::find_if(columns, [&](const Column& column) { return equals_any_case(column.name, column_name); });
  }
  return found == columns.end() ? nullptr : &*found;
}

Column& Table::column_named(std::string_view column_name) {
  if (Column* column = find_column(column_name)) return *column;
  if (columns.size() == most_columns) return columns.back();
  return columns.emplace_back(Column{.name = std::string(column_name), .table = this, .is_implied = false});
}

std::size_t behind_object_word(const Statement& statement, std::string_view objects) noexcept {
  if (!statement.is(0, "CREATE ALTER")) return 0;
  const std::size_t at =
      statement.skip(1, "OR REPLACE GLOBAL LOCAL TEMP TEMPORARY UNLOGGED FOREIGN UNIQUE ONLINE IGNORE");
  return statement.is(at, objects) ? at + 1 : 0;
}

std::string Schema::folded_name(const Statement& statement, std::size_t at) const {
  const bool keeps_case = dialect_ == Dialect::postgresql && statement.word(at).empty();
  return keeps_case ? statement.value(at) : lowercase(statement.value(at));
}

Schema::QualifiedName Schema::take_name(const Statement& statement, std::size_t& at) const {
  QualifiedName name{scope_, folded_name(statement, at), statement.value(at), statement.value(at)};
  for (++at; statement.is(at, '.') && statement.can_be_name(at + 1); at += 2) {
    name.scope = std::exchange(name.name, folded_name(statement, at + 1));
    name.spelled = statement.value(at + 1);
    name.shown += '.' + name.spelled;
  }
  return name;
}

Table& Schema::add_table(const QualifiedName& name, std::uint64_t line) {
  Table& table = tables_.emplace_back(Table{.name = name.shown, .scope = name.scope, .line = line});
  by_name_[name.scope + '.' + name.name] = by_name_['.' + name.name] = &table;
  if (dialect_ == Dialect::mysql) by_spelling_[name.scope + '.' + name.spelled] = &table;
  return table;
}

Table& Schema::table_at(const Statement& statement, std::size_t& at, std::uint64_t line) {
  const QualifiedName name = take_name(statement, at);
  if (const auto same = by_spelling_.find(name.scope + '.' + name.spelled); same != by_spelling_.end())
    return *same->second;
  if (const auto own = by_name_.find(name.scope + '.' + name.name); own != by_name_.end()) return *own->second;
  // PostgreSQL looks for a bare name in several schemas.
  const bool may_be_anywhere = dialect_ == Dialect::postgresql && name.shown == name.spelled;
  const auto other = by_name_.find('.' + name.name);
  return other != by_name_.end() && (may_be_anywhere || other->second->scope.empty()) ? *other->second
                                                                                      : add_table(name, line);
}

// CHARACTER SET and COLLATE, of a database, table or column.
void Schema::read_defaults(const Statement& statement, std::size_t at, std::size_t end, Defaults& defaults) {
  bool has_collation = false;
  for (; at < end; at = statement.step_over(at)) {
    const bool is_charset =
        statement.is(at, "CHARSET") || (statement.is(at, "SET") && statement.is(at - 1, "CHARACTER"));
    if (!is_charset && !statement.is(at, "COLLATE")) continue;
    const std::string name = statement.value(at + (statement.is(at + 1, '=') ? 2 : 1));
    const Charset* charset = is_charset ? find_charset(name, Dialect::mysql) : charset_of_collation(name);
    if (charset != nullptr) defaults.charset = charset;
    if (!is_charset) {
      has_collation = true;
      defaults.collation = lowercase(utf8_collation(name));
    } else if (charset != nullptr && !has_collation) {
      defaults.collation = charset->needs_conversion() ? default_collation : "";
    }
  }
}

void Schema::read_mysql_type(const Statement& statement, std::size_t at, std::size_t end, Column& column) {
  struct TextType {
    std::string_view name;
    std::uint32_t most_bytes;
  };
  static constexpr TextType text_types[] = {
      {"tinytext", 0xFF}, {"text", 0xFFFF}, {"mediumtext", 0xFFFFFF}, {"longtext", 0}};
  const std::string type = lowercase(statement.word(at));
  const auto* text_type = std::ranges::find(text_types, type, &TextType::name);
  column.length = length_at(statement, statement.skip(at + 1, "VARYING CHAR VARCHAR"));
  if (type.ends_with("blob") ||
      is_among(type,
               "binary varbinary bit vector geometry point linestring polygon multipoint "
               "multilinestring multipolygon geometrycollection geomcollection") ||
      statement.is(at + 1, "VARBINARY")) {
    column.kind = Column::Kind::binary;
    return;
  }
  if (text_type == std::end(text_types) &&
      !is_among(type, "char varchar character nchar nvarchar national long enum set")) {
    column.kind = Column::Kind::other;
    column.length = 0;
    return;
  }
  Defaults defaults{column.table->charset, column.table->collation};
  read_defaults(statement, at + 1, end, defaults);
  column.charset = defaults.charset;
  column.collation = find_word(statement, at + 1, end, "BINARY") < end && defaults.collation == default_collation
                         ? "utf8mb4_bin"
                         : defaults.collation;
  column.kind = type == "enum" ? Column::Kind::enumeration : type == "set" ? Column::Kind::set : Column::Kind::text;
  if (column.charset != nullptr && column.charset->kind == Charset::Kind::binary) column.kind = Column::Kind::binary;
  column.members.clear();
  for (std::size_t member = at + 2; is_among(type, "enum set") && statement.is_string(member); member += 2) {
    column.members.push_back(statement.value(member));
    if (!statement.is(member + 1, ',')) break;
  }
  if (text_type == std::end(text_types) || column.kind == Column::Kind::binary) return;
  if (widens_ && text_type->most_bytes != 0 && !is_in_system_database() &&
      (column.charset == nullptr || column.is_converted())) {
    wider_types_.push_back({statement[at], (++text_type)->name});
  }
  column.most_bytes = text_type->most_bytes;
}

Column::Kind Schema::postgresql_kind(const Statement& statement, std::size_t at, std::size_t end) const {
  const std::string type = take_name(statement, at).name;
  if (type == "bytea") return Column::Kind::binary;
  at = statement.skip(at, "VARYING");
  if (statement.is(at, '(')) at = statement.step_over(at);
  if (at < end && (statement.is(at, '[') || statement.is(at, "ARRAY"))) return Column::Kind::other;
  if (enum_types_.contains(type)) return Column::Kind::enumeration;
  return is_among(type, "text character varchar char bpchar citext name") ? Column::Kind::text : Column::Kind::other;
}

void Schema::read_column(const Statement& statement, std::size_t at, Table& table, std::uint64_t line) {
  const std::size_t end = statement.item_end(at);
  const std::string name = statement.value(at);
  const auto same = std::ranges::find(table.columns, name, &Column::name);
  if (same == table.columns.end() && table.columns.size() == most_columns) return;
  Column& column = same != table.columns.end() ? *same : table.columns.emplace_back(Column{name, &table});
  const auto has = [&](std::string_view words) { return find_word(statement, at + 1, end, words) < end; };
  if (dialect_ == Dialect::mysql) {
    read_mysql_type(statement, at + 1, end, column);
    column.is_implied = !has("INVISIBLE");
  } else if (dialect_ == Dialect::postgresql) {
    column.kind = postgresql_kind(statement, at + 1, end);
  } else {
    column.kind = statement.is(at + 1, "BLOB") ? Column::Kind::binary : Column::Kind::text;
    column.is_implied = !has("AS");
  }
  if (has("PRIMARY UNIQUE")) store_key(table, {.name = name, .parts = {{&column, 0}}, .line = line, .is_unique = true});
}

// The key's columns are in the first parentheses from `at` on.
void Schema::add_key(const Statement& statement, std::size_t at, Table& table, Key key) const {
  while (at < statement.size() && !statement.is(at, '(')) ++at;
  const std::size_t behind = statement.step_over(at);
  key.is_partial = find_word(statement, behind, statement.item_end(behind), "WHERE") < statement.item_end(behind);
  for (++at; at + 1 < behind; at = statement.item_end(at) + 1) {
    // An expression such as lower(name) counts as its first column.
    const std::size_t end = statement.item_end(at);
    Column* column = nullptr;
    std::size_t name = at;
    while (name < end && (column = table.find_column(statement.value(name))) == nullptr) ++name;
    if (column != nullptr)
      key.parts.push_back({column, dialect_ == Dialect::mysql ? length_at(statement, name + 1) : 0});
    key.is_partial |= column == nullptr;
  }
  key.is_hashed = statement.is(behind + 1, "HASH");
  if (key.name.empty() && !key.parts.empty()) key.name = key.parts[0].column->name;
  store_key(table, std::move(key));
}

// A column, key or constraint.
void Schema::read_item(const Statement& statement, std::size_t at, Table& table, std::uint64_t line) {
  const bool is_mysql = dialect_ == Dialect::mysql;
  std::string name;
  if (statement.is(at, "CONSTRAINT")) {
    ++at;
    if (!statement.is(at, "PRIMARY UNIQUE FOREIGN CHECK")) name = statement.value(at++);
  }
  if (statement.is(at, "PRIMARY UNIQUE") || (is_mysql && statement.is(at, "KEY INDEX"))) {
    const std::size_t name_at = statement.skip(at + 1, "KEY INDEX");
    if (name.empty()) name = statement.is(at, "PRIMARY") ? "PRIMARY" : is_mysql ? statement.value(name_at) : "";
    return add_key(statement, at, table, {.name = name, .line = line, .is_unique = statement.is(at, "PRIMARY UNIQUE")});
  }
  if (statement.is(at, "LIKE") && dialect_ != Dialect::sqlite) {
    table.has_known_order = false;
    return;
  }
  const bool is_constraint = !name.empty() || statement.is(at, "FOREIGN CHECK NOT") ||
                             (is_mysql && statement.is(at, "FULLTEXT SPATIAL")) ||
                             (statement.is(at, "PERIOD VECTOR EXCLUDE") &&
                              (statement.is(at + 1, "FOR KEY INDEX USING") || statement.is(at + 1, '(')));
  if (!is_constraint && statement.can_be_name(at)) read_column(statement, at, table, line);
}

void Schema::create_table(const Statement& statement, std::size_t at, std::uint64_t line) {
  const QualifiedName name = take_name(statement, at);
  // The tables that it copies must be found before it can take the place of one of them.
  const std::size_t behind = statement.is(at, '(') ? statement.step_over(at) : at;
  std::vector<const Table*> parents;
  if (statement.is(behind, "INHERITS")) {
    for (std::size_t parent = behind + 1; statement.is(parent, '(') || statement.is(parent, ',');) {
      parents.push_back(&table_at(statement, ++parent, line));
    }
  }
  Table& table = add_table(name, line);
  if (!statement.is(at, '(')) return;
  table.has_known_order = find_word(statement, behind, statement.size(), "AS SELECT") == statement.size();
  for (const Table* parent : parents) {
    table.has_known_order &= parent->has_known_order;
    for (const Column& inherited : parent->columns) {
      Column& column = table.column_named(inherited.name);
      column.kind = inherited.kind;
      column.is_implied = inherited.is_implied;
    }
  }
  if (dialect_ == Dialect::mysql) {
    const auto database = databases_.find(name.scope);
    Defaults defaults =
        database != databases_.end() ? database->second : Defaults{nullptr, std::string(default_collation)};
    read_defaults(statement, behind, statement.size(), defaults);
    table.charset = defaults.charset;
    table.collation = defaults.collation;
    table.engine = option_value(statement, behind, "ENGINE TYPE");
    table.row_format = option_value(statement, behind, "ROW_FORMAT");
    table.is_system = is_in_system_database();
  }
  for (++at; at + 1 < behind; at = statement.item_end(at) + 1) read_item(statement, at, table, line);
  table.may_gain_keys = dialect_ != Dialect::mysql || table.keys.empty();
}

void Schema::alter_table(const Statement& statement, std::size_t at, std::uint64_t line) {
  at = statement.skip(at, "ONLY");
  Table& table = table_at(statement, at, line);
  for (; at < statement.size(); at = statement.item_end(at) + 1) {
    const std::size_t end = statement.item_end(at), item = skip_if_exists(statement, statement.skip(at + 1, "COLUMN"));
    if (statement.is(at, "ADD MODIFY")) read_item(statement, item, table, line);
    const bool moves_columns =
        statement.is(at, "ADD MODIFY")
            ? find_word(statement, item + 1, end, "FIRST AFTER") < end || statement.is(item, '(')
            : statement.is(at, "DROP CHANGE") && !statement.is(item, "CONSTRAINT KEY INDEX PRIMARY FOREIGN CHECK");
    if (moves_columns) table.has_known_order = false;
  }
}

void Schema::create_index(const Statement& statement, std::size_t at, std::uint64_t line) {
  const std::size_t on = find_word(statement, at, statement.size(), "ON");
  if (on == statement.size()) return;
  Key key{.name = on > at ? statement.value(on - 1) : "", .line = line, .is_unique = statement.is(1, "UNIQUE")};
  at = statement.skip(on + 1, "ONLY");
  Table& table = table_at(statement, at, line);
  add_key(statement, at, table, std::move(key));
}

std::vector<WiderType> Schema::apply(const Statement& statement, std::uint64_t line) {
  const bool creates = statement.is(0, "CREATE");
  if (statement.is(0, "USE")) {
    scope_ = folded_name(statement, 1);
  } else if (statement.is(0, "SET") && statement.is(1, "search_path")) {
    scope_ = folded_name(statement, 3);
    if (scope_ == "$user" || statement.is(3, "DEFAULT")) scope_.clear();  // Only the server knows which that is.
  } else if (const std::size_t table = behind_object_word(statement, "TABLE")) {
    const std::size_t at = skip_if_exists(statement, table);
    creates ? create_table(statement, at, line) : alter_table(statement, at, line);
  } else if (const std::size_t index = creates ? behind_object_word(statement, "INDEX") : 0) {
    create_index(statement, index, line);
  } else if (std::size_t type = creates ? behind_object_word(statement, "TYPE") : 0) {
    const std::string name = take_name(statement, type).name;
    if (statement.is(type + 1, "ENUM")) enum_types_.insert(name);
  } else if (const std::size_t database = behind_object_word(statement, "DATABASE SCHEMA")) {
    const std::size_t at = skip_if_exists(statement, database);
    Defaults defaults;
    if (dialect_ == Dialect::mysql) read_defaults(statement, at, statement.size(), defaults);
    if (defaults.charset != nullptr) databases_[folded_name(statement, at)] = defaults;
  }
  return std::exchange(wider_types_, {});
}

}  // namespace charsift::sql
