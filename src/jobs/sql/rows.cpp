#include <fmt/format.h>

#include <algorithm>

#include "base/whole_text.hpp"
#include "jobs/sql/reader.hpp"
#include "jobs/sql/relabel.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t most_values = 32767;

/// For the string that SQLite's dump wraps as replace(replace('...','\r',char(13)),'\n',char(10)).
std::optional<LineEndMarks> line_end_marks(const Statement& value, std::size_t string) {
  LineEndMarks marks;
  std::size_t at = string + 1;
  for (; value.is(at, ',') && value.is_string(at + 1) && value.is(at + 3, "char") && value.is(at + 5, "10 13");
       at += 8) {
    (value.is(at + 5, "10") ? marks.line_feed : marks.carriage_return) = value.value(at + 1);
  }
  return value.is(0, "replace") && at == value.size() ? std::optional(marks) : std::nullopt;
}

}  // namespace

void Reader::warn_of_lost_text(const Table& table, std::size_t offset) {
  if (session_.dialect() != Dialect::mysql) return;
  const auto is_unknown = [](const Column& column) { return column.kind == Column::Kind::unknown; };
  if (std::ranges::all_of(table.columns, is_unknown) && !is_dialect_guessed_) {
    if (session_.charset() == stored_form_) {
      input_.fail(offset, "a dump taken as binary cannot be read without the CREATE TABLE of " + table.name);
    }
    report_.warn(input_.line_at(offset), fmt::format("{}: the dump has no CREATE TABLE for it, so BLOBs are told from "
                                                     "text by their bytes, and the table must be in utf8mb4 already",
                                                     table.name));
  }
  const Charset* connection = session_.charset();
  if (connection == nullptr || connection->kind == Charset::Kind::binary || connection->most_bytes == 4) return;
  const auto is_richer = [&](const Column& column) {
    if (column.charset == nullptr || !column.may_be_text() || column.charset->kind == Charset::Kind::ascii)
      return false;
    return connection->kind == Charset::Kind::utf8 ? column.charset->most_bytes == 4
                                                   : column.charset->encoding != connection->encoding;
  };
  if (const auto column = std::ranges::find_if(table.columns, is_richer); column != table.columns.end()) {
    report_.warn(input_.line_at(offset),
                 fmt::format("{}.{} is in {}, but the dump was taken as {}, which turns the characters that it lacks "
                             "into ?; if there are any, take it again as utf8mb4",
                             table.name, column->name, column->charset->name, connection->name));
  }
}

// A table's name, and perhaps a list of its columns. `at` moves behind them.
Reader::Target Reader::target_at(const Statement& words, std::size_t& at) {
  const std::size_t offset = words[0].begin;
  if (!words.can_be_name(at)) fail_at(at < words.size() ? words[at] : words[0], "the name of a table");
  Table& table = schema_.table_at(words, at, input_.line_at(offset));
  Target target{.table = &table, .is_counted = table.has_known_order};
  if (words.is(at, '(') && !words.is(at + 1, ')')) {
    const std::size_t behind = words.step_over(at);
    for (++at; at + 1 < behind && target.columns.size() < most_values; at = words.item_end(at) + 1) {
      target.columns.push_back(&table.column_named(words.value(at)));
    }
    at = behind;
    target.is_counted = true;
  } else if (table.has_known_order) {
    for (const Column& column : table.columns) {
      if (column.is_implied) target.columns.push_back(&column);
    }
  }
  target.has_unique_key = std::ranges::any_of(target.columns, &Column::is_in_unique_key);
  if (!std::exchange(table.has_rows, true)) warn_of_lost_text(table, offset);
  return target;
}

const Column& Reader::column_at(std::size_t index, const Token& value) {
  if (index < target_.columns.size()) return *target_.columns[index];
  if (target_.is_counted || index == most_values) {
    input_.fail(value.begin,
                fmt::format("a row of {} has more values than its {} columns", target_.table->name, index));
  }
  return *target_.columns.emplace_back(&target_.table->column_named(std::to_string(index + 1)));
}

void Reader::end_row(std::size_t values, std::size_t begin, std::size_t end) {
  if (target_.is_counted && values > 0 && values < target_.columns.size()) {
    input_.fail(begin, fmt::format("a row of {} has values for only {} of its {} columns", target_.table->name, values,
                                   target_.columns.size()));
  }
  if (target_.has_unique_key) writer_.end_row(end);
}

// A value of several tokens, which are in `tokens_`.
void Reader::add_expression(const Column& column) {
  const Statement value = statement();
  const Dialect dialect = session_.dialect();
  const bool is_binary = column.kind == Column::Kind::binary;
  if (dialect == Dialect::mysql && !is_binary) add_edits(relabel(value, dialect));
  for (std::size_t at = 0; at < value.size(); ++at) {
    Token token = value[at];
    if (!value.is_string(at)) {
      if (token.has_non_ascii) writer_.add_value(token, writer_.outside_rows(), session_.charset());
      continue;
    }
    // This is what a quote that nobody escaped leads to.
    if (!value.word(at + 1).empty() &&
        !value.is(at + 1, "AS AT COLLATE USING UESCAPE FROM IN IS AND OR THEN ELSE END")) {
      fail_at(value[at + 1], "a comma or the end of the row");
    }
    if (dialect == Dialect::mysql && value.is(at - 2, "UNHEX")) token.quoting = Quoting::hex;
    const Charset* charset = token.quoting == Quoting::hex ? stored_form_ : session_.charset();
    if (dialect == Dialect::sqlite) {
      if (value.is(at - 2, "unistr")) {
        token.quoting = Quoting::unistr;
        token.has_escapes = token.has_non_ascii = true;
      } else if (const auto marks = line_end_marks(value, at)) {
        return writer_.add_value(token, column, charset, &*marks);
      }
    } else if (const Charset* introducer = introducer_at(value, at - 1)) {
      charset = introducer;
    } else if (token.quoting == Quoting::hex && value.is(at + 1, "USING")) {
      charset = find_charset(value.value(at + 2), dialect);
    }
    const bool is_blob = charset == stored_form_ && column.kind == Column::Kind::unknown &&
                         (token.quoting == Quoting::hex || value.is(at - 1, "_binary"));
    writer_.add_value(token, is_blob ? binary_value_ : column, charset);
  }
}

// Returns the comma or parenthesis behind the value.
Token Reader::read_value(Token first, const Column& column) {
  const auto ends_value = [this](const Token& token) { return is_symbol(token, ',') || is_symbol(token, ')'); };
  if (ends_value(first)) fail_at(first, "a value");
  const bool is_simple = first.kind == TokenKind::string || (first.kind == TokenKind::word && !first.has_non_ascii);
  Token token = is_simple ? next() : first;
  if (is_simple && ends_value(token)) {
    if (first.kind == TokenKind::string) {
      writer_.add_value(first, column, first.quoting == Quoting::hex ? stored_form_ : session_.charset());
    } else if (column.is_in_unique_key && !is_among(first.whole(input_.text()), "NULL DEFAULT")) {
      writer_.add_value(first, column, nullptr);
    }
    return token;
  }
  tokens_.assign(is_simple ? 1 : 0, first);
  for (std::size_t depth = 0; depth > 0 || !ends_value(token); token = next()) {
    if (token.kind == TokenKind::end || token.kind == TokenKind::delimiter) fail_at(token, "the rest of the row");
    // Brackets hold the elements of PostgreSQL's ARRAY[1, 2].
    if (is_symbol(token, '(') || is_symbol(token, '[')) ++depth;
    if ((is_symbol(token, ')') || is_symbol(token, ']')) && depth-- == 0)
      fail_at(token, "a comma or the end of the row");
    keep(token);
  }
  const auto is_plain = [](const Token& part) { return part.kind != TokenKind::string && !part.has_non_ascii; };
  if (!std::ranges::all_of(tokens_, is_plain)) add_expression(column);
  return token;
}

// From behind VALUES to the end of the statement.
void Reader::read_rows() {
  Token token;
  do {
    flush_if_full();
    token = next();
    if (token.kind == TokenKind::word && equals_any_case(token.whole(input_.text()), "ROW")) token = next();
    if (!is_symbol(token, '(')) fail_at(token, "a row");
    const std::size_t begin = token.begin;
    std::size_t values = 0;
    if (token = next(); !is_symbol(token, ')')) {
      while (token = read_value(token, column_at(values++, token)), is_symbol(token, ',')) token = next();
    }
    end_row(values, begin, token.begin);
    token = next();
  } while (is_symbol(token, ','));
  if (token.kind == TokenKind::delimiter) return;
  tokens_.assign(1, token);
  if (!statement().is(0, "ON AS RETURNING")) fail_at(token, "a comma or the end of the statement");
  read_to_delimiter(next());
  convert_statement(target_.table);
}

void Reader::read_insert(const Token& first) {
  const auto name_index = [this] {
    return statement().skip(1, "OR REPLACE IGNORE ROLLBACK ABORT FAIL DELAYED LOW_PRIORITY HIGH_PRIORITY INTO");
  };
  std::size_t depth = 0;
  for (Token token = next();; token = next()) {
    if (token.kind == TokenKind::end || token.kind == TokenKind::delimiter) {
      if (token.kind == TokenKind::end) fail_at(token, "VALUES");
      return convert_statement();
    }
    keep(token);
    if (is_symbol(token, '(')) ++depth;
    if (is_symbol(token, ')') && depth-- == 0) fail_at(token, "VALUES");
    const std::size_t last = tokens_.size() - 1;
    if (depth > 0 || !statement().is(last, "VALUES VALUE SET SELECT DEFAULT")) continue;
    // PostgreSQL has OVERRIDING SYSTEM VALUE, and any of them allows a table named value.
    if (statement().is(last - 1, "SYSTEM USER INTO") && statement().is(last, "VALUE")) continue;
    if (statement().is(last - 1, '.')) continue;
    if (statement().is(last, "VALUES VALUE")) break;
    read_to_delimiter(next());
    std::size_t name = name_index();
    const Statement words = statement();
    return convert_statement(words.is(last, "SET") ? &schema_.table_at(words, name, input_.line_at(first.begin))
                                                   : nullptr);
  }
  convert_statement();
  std::size_t name = name_index();
  target_ = target_at(statement(), name);
  // Most dumps repeat this start for each row or few, and comparing it is much quicker than reading it again.
  const std::string_view start = input_.text().substr(first.begin, input_.position() - first.begin);
  if (is_all_ascii(start)) insert_start_ = start;
  read_rows();
}

// The statement is in `tokens_`, and its rows follow.
void Reader::read_copy() {
  const Statement words = statement();
  std::size_t at = 1;
  target_ = target_at(words, at);
  if (!words.is(at, "FROM") || !words.is(at + 1, "STDIN") || at + 2 < words.size()) {
    input_.fail(words[0].begin, "only COPY FROM stdin without options can be read, as pg_dump writes it");
  }
  const std::uint64_t first_line = input_.line_at(words[0].begin);
  const auto take_line_end = [this] {
    const std::string_view ahead = input_.peek(2);
    input_.seek(input_.position() + (ahead.starts_with('\n') ? 1 : ahead == "\r\n" ? 2 : 0));
  };
  writer_.add_value(input_.take(rest_of_line), writer_.outside_rows(), session_.charset());
  take_line_end();
  const auto scan = [leads = session_.rules().leads](std::string_view text, std::size_t offset) {
    return next_copy_field(text, offset, leads);
  };
  for (is_in_copy_ = true;; take_line_end()) {
    flush_if_full();
    const std::size_t begin = input_.position();
    if (input_.peek(1).empty()) {
      input_.fail(begin, fmt::format("the rows of the COPY in line {} have no closing \\.; is the dump cut short?",
                                     first_line));
    }
    Token field = input_.take(scan);
    if (field.whole(input_.text()) == "\\.") break;
    if (field.whole(input_.text()).starts_with("\\."))
      input_.fail(begin, "the closing \\. must stand alone on its line");
    if (target_.is_counted && target_.columns.empty() && field.end == begin && input_.peek(1) != "\t") continue;
    for (std::size_t values = 1;; ++values, field = input_.take(scan)) {
      const Column& column = column_at(values - 1, field);
      if (field.whole(input_.text()) != "\\N") writer_.add_value(field, column, session_.charset());
      if (input_.peek(1) != "\t") {
        end_row(values, begin, field.end);
        break;
      }
      input_.seek(field.end + 1);
    }
  }
  is_in_copy_ = false;
}

}  // namespace charsift::sql
