#include "jobs/sql/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quote.hpp"
#include "base/whole_text.hpp"
#include "charsift/decoder.hpp"
#include "jobs/sql/relabel.hpp"
#include "jobs/sql/size_limits.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t most_tokens = 1000000;

constexpr std::string_view first_words =
    "INSERT SET CREATE ALTER DROP LOCK UNLOCK COPY SELECT REPLACE COMMENT GRANT REVOKE BEGIN COMMIT END START USE "
    "UPDATE "
    "DELETE TRUNCATE PRAGMA ANALYZE FLUSH DO CALL ROLLBACK SAVEPOINT RELEASE RESET REFRESH SECURITY RENAME VACUUM "
    "REINDEX OPTIMIZE REPAIR CHECK CHANGE STOP INSTALL UNINSTALL PREPARE EXECUTE DEALLOCATE LOAD WITH VALUES RETURN "
    "MERGE NOTIFY CLUSTER REASSIGN IMPORT ATTACH DETACH SHOW DECLARE IF CHECKPOINT DISCARD";

}  // namespace

Reader::Reader(const DumpOptions& options, const DumpStreams& streams, Input& input, Session& session,
               bool is_dialect_guessed, DumpReport& report)
    : options_(options),
      input_(input),
      session_(session),
      is_dialect_guessed_(is_dialect_guessed),
      report_(report),
      schema_(session.dialect(), options.widen),
      writer_(options, streams, input, session, is_dialect_guessed, report) {}

Token Reader::skip_comments(Token token) {
  for (; token.kind >= TokenKind::comment; token = take_any()) {
    if (token.kind == TokenKind::unterminated) {
      input_.fail(token.begin, "the string, name or comment that starts here never ends; is the dump cut short?");
    }
    if (token.has_non_ascii) writer_.add_value(token, writer_.outside_rows(), session_.charset());
  }
  return token;
}

void Reader::keep(const Token& token) {
  if (tokens_.size() == most_tokens) input_.fail(tokens_[0].begin, "this statement has more than 1,000,000 words");
  tokens_.push_back(token);
}

void Reader::fail_at(const Token& token, std::string_view expected) {
  if (token.kind == TokenKind::end)
    input_.fail(token.begin, fmt::format("expected {}, but the dump ends; is it cut short?", expected));
  input_.fail(token.begin,
              fmt::format("expected {}, not {}", expected, quote_bytes(token.whole(input_.text()).substr(0, 30))));
}

void Reader::flush_if_full() {
  if (input_.position() < options_.batch_size) return;
  was_in_copy_ = is_in_copy_;
  writer_.flush();
}

void Reader::add_edits(std::vector<Edit> edits) {
  report_.relabelled += edits.size();
  for (Edit& edit : edits) writer_.add_edit(std::move(edit));
}

// Between statements.
void Reader::note_comment(const Token& comment) {
  const std::string_view text = comment.whole(input_.text());
  is_recent_server_ |= names_recent_server(text);
  if (text.starts_with("-- Dump completed") || text == "-- PostgreSQL database dump complete") {
    awaits_trailer_ = false;
  } else if (text.starts_with("-- MySQL dump ") || text.starts_with("-- MariaDB dump ") ||
             text == "-- PostgreSQL database dump") {
    awaits_trailer_ = true;
  }
  if (comment.has_non_ascii) writer_.add_value(comment, writer_.outside_rows(), session_.charset());
}

// MySQL's DELIMITER, or one of psql's that start with a backslash. Either ends with its line.
void Reader::read_client_command(const Token& first) {
  input_.seek(first.begin);
  const Token line = input_.take(rest_of_line);
  std::string_view rest = line.whole(input_.text());
  const std::string_view command = take_until(rest, ascii_whitespace);
  rest = trim_start(rest);
  const std::string_view argument = take_until(rest, ascii_whitespace);
  if (session_.dialect() == Dialect::mysql) {
    if (argument.empty() || argument.size() > 16 || line.has_non_ascii)
      input_.fail(first.begin, "DELIMITER needs up to 16 ASCII characters");
    return session_.set_delimiter(argument);
  }
  if (command == "\\." || command == "\\copy" || command == "\\i" || command == "\\ir") {
    input_.fail(first.begin, fmt::format("{} is about data that cannot be read here", command));
  }
  if (command == "\\connect" || command == "\\c") {
    session_.reconnect();
    has_label_added_ = false;
  }
  if (command == "\\encoding" && !argument.empty()) {
    session_.set_charset(trim(argument, "'"), first.begin, input_);
    const auto begin = static_cast<std::uint64_t>(argument.data() - input_.text().data());
    if (session_.charset() != nullptr && session_.charset()->kind != Charset::Kind::utf8) {
      add_edits({{{begin, begin + argument.size()}, "UTF8"}});
    }
  } else if (line.has_non_ascii) {
    writer_.add_value(line, writer_.outside_rows(), session_.charset());
  }
}

// Without a label, the client that loads the dump would choose the encoding.
void Reader::add_missing_label(std::size_t start) {
  if (session_.is_labelled() || has_label_added_ || is_dialect_guessed_ || session_.dialect() == Dialect::sqlite)
    return;
  has_label_added_ = true;
  ++report_.labels_added;
  // In MySQL, it must stand before a statement that saves the setting for a later one to restore.
  const bool is_mysql = session_.dialect() == Dialect::mysql;
  if (is_mysql && *first_statement_ >= input_.dump_offset(0)) start = *first_statement_ - input_.dump_offset(0);
  const std::string label = is_mysql ? "SET NAMES utf8mb4" : "SET client_encoding = 'UTF8'";
  const bool is_first = input_.dump_offset(start) == *first_statement_;
  writer_.add_edit({{start, start}, label + (is_first ? ";" : session_.rules().delimiter) + '\n'});
}

// Adds the tokens from `token` on.
void Reader::read_to_delimiter(Token token) {
  // As in psql, a semicolon in parentheses ends nothing: a rule may have several commands there.
  const bool nests = session_.dialect() == Dialect::postgresql;
  std::size_t depth = 0;
  for (; token.kind != TokenKind::delimiter || (nests && depth > 0); token = next()) {
    if (token.kind == TokenKind::end) {
      input_.fail(tokens_.empty() ? token.begin : tokens_[0].begin,
                  fmt::format("this statement has no closing {}; is the dump cut short?", session_.rules().delimiter));
    }
    if (is_symbol(token, '(')) ++depth;
    if (is_symbol(token, ')') && depth-- == 0) fail_at(token, "an opening parenthesis before this");
    keep(token);
  }
  if (depth > 0) fail_at(token, "a closing parenthesis");
}

// The names, strings and labels in `tokens_`. In `name = 'string'`, the name is a column of `updated` if that is given.
void Reader::convert_statement(Table* updated) {
  const Statement words = statement();
  const bool is_mysql = session_.dialect() == Dialect::mysql;
  if (!(schema_.is_in_system_database() && behind_object_word(words, "TABLE") != 0)) {
    add_edits(relabel(words, session_.dialect()));
  }
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Charset* introducer = is_mysql ? introducer_at(words, at - 1) : nullptr;
    const std::size_t equals = at - (introducer != nullptr ? 2 : 1);
    const Column* column = &writer_.outside_rows();
    if (updated != nullptr && words.is_string(at) && words.is(equals, '=') && words.can_be_name(equals - 1)) {
      if (Column* named = updated->has_known_order ? updated->find_column(words.value(equals - 1))
                                                   : &updated->column_named(words.value(equals - 1))) {
        column = named;
      }
    }
    const Token token = words[at];
    if (token.quoting == Quoting::hex && introducer == nullptr) {
      writer_.add_value(token, *column, stored_form_);
    } else if (introducer != nullptr && introducer->kind == Charset::Kind::binary) {
      writer_.add_value(token, column->is_text() ? *column : binary_value_, introducer);
    } else {
      // Servers show a string in the schema with its introducer, and yet in UTF-8.
      const std::string_view bytes = token.content(input_.text());
      const bool is_as_introduced =
          introducer != nullptr && (token.quoting == Quoting::hex || updated != nullptr || !is_valid_utf8(bytes));
      if (words.can_be_name(at)) writer_.add_value(token, *column, is_as_introduced ? introducer : session_.charset());
    }
  }
}

bool Reader::read_statement() {
  flush_if_full();
  Token token = take_any();
  if (token.kind == TokenKind::comment) return note_comment(token), true;
  const std::size_t start = token.begin;
  token = skip_comments(token);
  if (token.kind == TokenKind::end) return false;
  if (token.kind == TokenKind::delimiter) return true;
  if (!first_statement_) first_statement_ = input_.dump_offset(start);

  if (!insert_start_.empty()) {
    input_.seek(token.begin);
    const std::string_view ahead = input_.peek(insert_start_.size() + 1);
    if (ahead.starts_with(insert_start_) && (is_space(ahead.back()) || ahead.back() == '(')) {
      input_.seek(token.begin + insert_start_.size());
      return read_rows(), true;
    }
    input_.seek(token.end);
    insert_start_.clear();
  }
  tokens_.assign(1, token);
  const bool is_command =
      session_.dialect() == Dialect::mysql ? statement().is(0, "DELIMITER") : is_symbol(token, '\\');
  if (is_command) return read_client_command(token), true;
  if (!statement().is(0, first_words)) fail_at(token, "an SQL statement");
  if (statement().is(0, "INSERT REPLACE")) return add_missing_label(start), read_insert(token), true;

  read_to_delimiter(next());
  const Statement words = statement();
  if (words.is(0, "CREATE COPY UPDATE") && behind_object_word(words, "DATABASE") == 0) add_missing_label(start);
  if (words.is(0, "LOAD") && words.is(1, "DATA XML"))
    input_.fail(start, "LOAD reads a file that is not part of the dump");
  const std::uint64_t line = input_.line_at(start);
  std::size_t name = words.skip(1, "LOW_PRIORITY IGNORE ONLY");
  convert_statement(words.is(0, "UPDATE") ? &schema_.table_at(words, name, line) : nullptr);
  for (const auto& [type, wider] : schema_.apply(words, line))
    add_edits({{{type.begin, type.end}, std::string(wider)}});
  if (session_.dialect() == Dialect::mysql && !is_dialect_guessed_ && !schema_.has_database_charset() &&
      !schema_.is_in_system_database()) {
    if (const auto edit = add_table_charset(words)) writer_.add_edit(*edit), ++report_.labels_added;
  }
  if (words.is(0, "SET")) session_.apply(words, input_);
  if (words.is(0, "COPY")) read_copy();
  return true;
}

void Reader::finish() {
  const std::uint64_t last_line = input_.line_at(input_.position() - std::min<std::size_t>(input_.position(), 1));
  writer_.flush();
  for (const Table& table : schema_.tables()) {
    check_size_limits(table, is_recent_server_, report_);
    writer_.unique_keys().warn(table, report_);
    check_members(table, report_);
  }
  if (!first_statement_) report_.warn(1, "the dump has no statements");
  if (awaits_trailer_) report_.warn(last_line, "the dump lacks its closing comment, so it may be cut short");
  std::ranges::stable_sort(report_.warnings, {}, &DumpWarning::line);
}

void Reader::run() {
  try {
    while (read_statement()) {
    }
    finish();
  } catch (const DumpError&) {
    writer_.abort(was_in_copy_);
    throw;
  }
}

}  // namespace charsift::sql
