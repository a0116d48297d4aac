#include "jobs/sql/relabel.hpp"

#include <fmt/format.h>

#include "jobs/sql/schema.hpp"

namespace charsift::sql {
namespace {

/// Replaces what stands inside the token's quotes, if it has any.
Edit replace_content(const Token& token, std::string replacement) {
  return {{token.begin + token.opener_size, token.end - token.closer_size}, std::move(replacement)};
}

Edit insert_behind(const Token& token, std::string text) { return {{token.end, token.end}, std::move(text)}; }

class MysqlRelabeller {
 public:
  explicit MysqlRelabeller(const Statement& statement)
      : statement_(statement), has_options_(behind_object_word(statement, "TABLE DATABASE SCHEMA") != 0) {}

  std::vector<Edit> run() {
    std::size_t depth = 0;
    for (std::size_t at = 0; at < statement_.size(); ++at) {
      if (statement_.is(at, '(')) ++depth;
      if (statement_.is(at, ')') && depth > 0) --depth;
      // Anywhere else, `charset = 'latin1'` is about a column of that name.
      if (!statement_.word(at).empty()) look_at(at, has_options_ && depth == 0);
    }
    return std::move(edits_);
  }

 private:
  void look_at(std::size_t at, bool is_option) {
    const Statement& words = statement_;
    const bool has_equals = words.is(at + 1, '=');
    const std::size_t value = at + (has_equals ? 2 : 1);
    const std::string_view name = trim_start(words.word(at), "@");
    const bool is_user_variable = words.word(at).size() == name.size() + 1;  // It has one @, and a setting two or none.
    const bool is_assigned =
        has_equals && !is_user_variable && (words.is(at - 1, "SET SESSION LOCAL GLOBAL") || words.is(0, "SET"));
    if (words.is(at, "CHARSET") || (words.is(at, "SET") && words.is(at - 1, "CHARACTER CHAR"))) {
      const std::size_t first = words.is(at, "SET") ? at - 1 : at;
      if (has_equals && !is_option) return;
      if (words.is(first - 1, "SET")) {
        rename_connection(value);
      } else if (rename_charset(value) && needs_collation(first, value)) {
        edits_.push_back(
            insert_behind(words[value], fmt::format(" COLLATE{}{}", has_equals ? '=' : ' ', default_collation)));
      }
    } else if (words.is(at, "COLLATE")) {
      rename_collation(value, words.is(at - 2, "NAMES"));
    } else if ((words.is(at, "NAMES") && words.is(at - 1, "SET")) ||
               (is_assigned && is_among(name, "character_set_client character_set_connection character_set_results"))) {
      rename_connection(value);
    } else if ((words.is(at, "USING") && words.is(at + 2, ')')) ||
               (is_assigned && is_among(name, "character_set_database character_set_server"))) {
      rename_charset(value);
    } else if (is_assigned && is_among(name, "collation_connection collation_database collation_server")) {
      rename_collation(value, name.ends_with("connection"));
    } else if (const Charset* charset = introducer_at(words, at); charset != nullptr && charset->needs_conversion()) {
      edits_.push_back(replace_content(words[at], "_utf8mb4"));
    }
  }

  bool rename_charset(std::size_t at) {
    const Charset* charset = find_charset(statement_.value(at), Dialect::mysql);
    if (charset == nullptr || !charset->needs_conversion()) return false;
    edits_.push_back(replace_content(statement_[at], "utf8mb4"));
    return true;
  }

  // A connection must leave `binary` and `ascii` too.
  void rename_connection(std::size_t at) {
    const Charset* charset = find_charset(statement_.value(at), Dialect::mysql);
    if (charset != nullptr && charset->name != "utf8mb4") edits_.push_back(replace_content(statement_[at], "utf8mb4"));
  }

  void rename_collation(std::size_t at, bool is_connection) {
    const std::string name = statement_.value(at);
    const Charset* charset = charset_of_collation(name);
    if (charset == nullptr || charset->name == "utf8mb4" || statement_[at].has_non_ascii ||
        name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_") !=
            std::string::npos) {
      return;
    }
    if (charset->needs_conversion()) {
      edits_.push_back(replace_content(statement_[at], utf8_collation(name)));
    } else if (is_connection) {
      edits_.push_back(replace_content(statement_[at], std::string(default_collation)));
    }
  }

  // The default collation of utf8mb4 differs between servers, and must not differ from that of the other columns.
  [[nodiscard]] bool needs_collation(std::size_t first, std::size_t value) const {
    const Statement& words = statement_;
    const bool is_cast = words.is(first - 1, "CHAR") || (words.is(first - 4, "CHAR") && words.is(first - 5, "AS"));
    if (is_cast || words.is(first - 1, "BINARY") || words.is(value + 1, "BINARY COLLATE")) return false;
    if (!has_options_) return true;
    // In a table's definition, the collation may stand anywhere in the same item.
    constexpr std::size_t reach = 32;
    for (std::size_t at = value; at < value + reach && !words.is(at, ',') && !words.is(at, ')'); ++at) {
      if (words.is(at, "COLLATE")) return false;
    }
    return !words.is(first - 2, "COLLATE") && !words.is(first - 3, "COLLATE") &&
           !(words.is(first - 4, "COLLATE") && words.is(first - 1, "DEFAULT"));
  }

  const Statement& statement_;
  bool has_options_;
  std::vector<Edit> edits_;
};

std::vector<Edit> relabel_postgresql(const Statement& statement) {
  std::vector<Edit> edits;
  const bool has_options = statement.is(0, "CREATE") && statement.is(1, "DATABASE COLLATION");
  for (std::size_t at = 1; at < statement.size(); ++at) {
    std::size_t value = at + (statement.is(at + 1, '=') || statement.is(at + 1, "TO") ? 2 : 1);
    const bool is_set = statement.is(at - 1, "SET SESSION LOCAL") && !statement.is(0, "UPDATE INSERT");
    if ((is_set && statement.is(at, "client_encoding NAMES")) || (has_options && statement.is(at, "ENCODING"))) {
      const Charset* charset = find_charset(statement.value(value), Dialect::postgresql);
      if (charset != nullptr && charset->kind != Charset::Kind::utf8 && !statement[value].has_non_ascii) {
        edits.push_back(replace_content(statement[value], "UTF8"));
      }
    } else if ((has_options && statement.is(at, "LOCALE LC_COLLATE LC_CTYPE")) ||
               (statement.is(at, "COLLATE") && statement.is(at + 1, "pg_catalog") && statement.is(at + 2, '.'))) {
      if (!has_options) value = at + 3;
      const std::string name = statement.value(value);
      // The catalogue has a collation without an encoding in its name for each encoding. ICU's locales have none.
      const bool fits_any = name.find('.') == std::string::npos && !statement.is(1, "DATABASE");
      const bool is_plain = !statement[value].has_non_ascii && !statement[value].has_escapes;
      const auto locale = utf8_locale(name);
      if (locale && is_plain && !fits_any) edits.push_back(replace_content(statement[value], *locale));
    }
  }
  return edits;
}

}  // namespace

std::vector<Edit> relabel(const Statement& statement, Dialect dialect) {
  if (dialect == Dialect::mysql) return MysqlRelabeller(statement).run();
  return dialect == Dialect::postgresql ? relabel_postgresql(statement) : std::vector<Edit>();
}

std::optional<Edit> add_table_charset(const Statement& statement) {
  std::size_t at = statement.is(0, "CREATE") ? behind_object_word(statement, "TABLE") : 0;
  if (at == 0) return std::nullopt;
  while (at < statement.size() && !statement.is(at, '(') && !statement.is(at, "AS LIKE SELECT")) ++at;
  if (!statement.is(at, '(') || statement.is(at + 1, "LIKE SELECT")) return std::nullopt;
  const std::size_t behind = statement.step_over(at);
  for (at = behind; at < statement.size(); at = statement.step_over(at)) {
    if (statement.is(at, "CHARSET CHARACTER COLLATE")) return std::nullopt;
  }
  return insert_behind(statement[behind - 1], fmt::format(" DEFAULT CHARSET=utf8mb4 COLLATE={}", default_collation));
}

const Charset* introducer_at(const Statement& statement, std::size_t index) {
  const std::string_view word = statement.word(index);
  return word.starts_with('_') && statement.is_string(index + 1) ? find_charset(word.substr(1), Dialect::mysql)
                                                                 : nullptr;
}

}  // namespace charsift::sql
