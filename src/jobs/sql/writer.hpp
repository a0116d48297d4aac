#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/edit.hpp"
#include "jobs/sql/convert.hpp"
#include "jobs/sql/input.hpp"
#include "jobs/sql/schema.hpp"
#include "jobs/sql/session.hpp"
#include "jobs/sql/unique_keys.hpp"
#include "jobs/sql/values.hpp"
#include "syntax/sql/literal.hpp"

namespace charsift::sql {

/// What SQLite's dump writes for line ends, inside calls of `replace()` that put them back.
struct LineEndMarks {
  std::string line_feed, carriage_return;
};

/// Collects what may have to change in a batch of the input. Then it learns from the batch, converts it and writes it.
class Writer {
 public:
  /// `is_dialect_guessed` says that the dump has no sign of its database, so its escapes may have been misread.
  Writer(const DumpOptions& options, const DumpStreams& streams, Input& input, const Session& session,
         bool is_dialect_guessed, DumpReport& report);

  /// Stands for the names, strings and comments outside rows.
  [[nodiscard]] const Column& outside_rows() const noexcept { return outside_rows_; }

  /// A value of `column`, in bytes that are labelled `charset`, which may be null. One that needs nothing costs little.
  void add_value(const Token& token, const Column& column, const Charset* charset, const LineEndMarks* marks = nullptr);
  /// For a row that has a column in a unique key.
  void end_row(std::size_t offset);
  void add_edit(Edit edit);

  /// Writes the input up to its position, and releases that part.
  void flush();
  /// Ends an output that has begun with something that cannot be loaded.
  void abort(bool is_in_copy);

  [[nodiscard]] const UniqueKeys& unique_keys() const noexcept { return unique_keys_; }

 private:
  enum class Action : std::uint8_t { convert, watch_key, write_hex, end_row, edit };
  struct Task {
    Token token;
    Action action;
    std::uint32_t index = 0;  // In `edits_`, or one more than that in `marks_`.
    const Column* column = nullptr;
    const Charset* charset = nullptr;
  };
  struct ColumnState {
    std::unique_ptr<ValueConverter> converter;  // Dropped when many others have been used since.
    std::size_t learnt = 0;
    std::vector<const Task*> sample;  // From this batch.
    ColumnReport* report = nullptr;
  };

  void add_task(const Task& task);
  [[nodiscard]] const Column& evidence_for(const Column& column) const noexcept;
  ColumnState& state_of(const Column& column) { return states_[&column]; }
  void choose_samples();
  ValueConverter& converter_for(const Task& task);
  [[nodiscard]] Decoding decoding_of(const Task& task) const noexcept;
  [[nodiscard]] bool copies_binary(const Task& task) const noexcept;
  [[nodiscard]] bool can_be_cut(const Task& task) const noexcept;
  void convert_value(const Task& task);
  std::string_view convert_piece(const Task& task, std::string_view value, Decoding decoding, ValueOutcome& outcome);
  void check_escapes(const Task& task, std::string_view value);
  void count(const Task& task, const ValueOutcome& outcome);
  void log(const Task& task, std::string_view before, std::string_view after, const ValueOutcome& outcome);
  /// `content` is part of the input.
  void replace(std::string_view content, const Literal& literal, std::string_view value);
  void write_hex(const Token& token);
  void copy_until(std::size_t offset);
  void send();

  const DumpOptions& options_;
  const DumpStreams& streams_;
  Input& input_;
  const Session& session_;
  bool is_dialect_guessed_;
  DumpReport& report_;
  UniqueKeys unique_keys_;
  Column outside_rows_{.kind = Column::Kind::other};

  std::vector<Task> tasks_;
  bool is_sorted_ = true;
  std::vector<std::string> edits_;
  std::vector<LineEndMarks> marks_;
  std::unordered_map<const Column*, ColumnState> states_;
  std::vector<const Column*> with_converter_;

  std::size_t copied_ = 0;  // The input before this offset is in `out_`, or has been sent.
  std::string out_, value_, converted_, replaced_;
  bool has_sent_ = false;
};

}  // namespace charsift::sql
