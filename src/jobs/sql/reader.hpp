#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "jobs/sql/convert.hpp"
#include "jobs/sql/input.hpp"
#include "jobs/sql/schema.hpp"
#include "jobs/sql/session.hpp"
#include "jobs/sql/writer.hpp"

namespace charsift::sql {

/// Parses a dump, and hands each place that may have to change to the writer. reader.cpp has the statements, and
/// rows.cpp the rows of INSERT and COPY.
class Reader {
 public:
  Reader(const DumpOptions& options, const DumpStreams& streams, Input& input, Session& session,
         bool is_dialect_guessed, DumpReport& report);

  void run();

 private:
  /// Where the values of a statement's rows go.
  struct Target {
    Table* table = nullptr;
    std::vector<const Column*> columns;
    bool is_counted = false;  // Else columns are made up as the rows need them.
    bool has_unique_key = false;
  };

  /// The next token that is no comment.
  Token next() {
    const Token token = take_any();
    return token.kind < TokenKind::comment ? token : skip_comments(token);
  }
  Token take_any() {
    return input_.take(
        [this](std::string_view text, std::size_t at) { return next_token(text, at, session_.rules()); });
  }
  Token skip_comments(Token token);
  [[nodiscard]] bool is_symbol(const Token& token, char symbol) const noexcept {
    return token.kind == TokenKind::symbol && input_.text()[token.begin] == symbol;
  }
  [[nodiscard]] Statement statement() const noexcept {
    return {tokens_, input_.text(), session_.decoding(session_.charset())};
  }
  void keep(const Token& token);
  [[noreturn]] void fail_at(const Token& token, std::string_view expected);
  void flush_if_full();

  bool read_statement();
  void note_comment(const Token& comment);
  void read_client_command(const Token& first);
  void add_missing_label(std::size_t start);
  void read_to_delimiter(Token token);
  void convert_statement(Table* updated = nullptr);
  void add_edits(std::vector<Edit> edits);
  void finish();

  void read_insert(const Token& first);
  void read_copy();
  Target target_at(const Statement& statement, std::size_t& at);
  void warn_of_lost_text(const Table& table, std::size_t offset);
  const Column& column_at(std::size_t index, const Token& value);
  void end_row(std::size_t values, std::size_t begin, std::size_t end);
  void read_rows();
  Token read_value(Token first, const Column& column);
  void add_expression(const Column& column);

  const DumpOptions& options_;
  Input& input_;
  Session& session_;
  bool is_dialect_guessed_;
  DumpReport& report_;
  Schema schema_;
  Writer writer_;
  const Charset* stored_form_ = find_charset("binary", Dialect::mysql);
  const Column binary_value_{.kind = Column::Kind::binary};  // For `_binary '...'` where no column is known.

  std::vector<Token> tokens_;
  Target target_;
  std::string insert_start_;  // Up to VALUES, of the statement before this one if it had `target_` and was all ASCII.
  std::optional<std::uint64_t> first_statement_;  // Its offset in the dump.
  bool has_label_added_ = false, is_recent_server_ = false, awaits_trailer_ = false;
  bool is_in_copy_ = false, was_in_copy_ = false;  // Now, and at the end of what has been written.
};

}  // namespace charsift::sql
