#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// https://www.rfc-editor.org/rfc/rfc4180, with any separator and any line end, and the usual other ways to quote.
namespace charsift::csv {

/// Hive separates cells and their items with 01 to 08, and ASCII has 1F for cells and 1E for rows.
constexpr bool is_separating_control(char c) noexcept { return (c >= 1 && c <= 8) || c == '\x1E' || c == '\x1F'; }

struct Dialect {
  char separator = ',';
  char quote = '"';              ///< 0 if cells cannot be quoted.
  bool has_backslashes = false;  ///< A backslash escapes the next byte, as in MySQL's exports.

  /// Hive's 01 or ASCII's 1F. Other control characters then separate the items of a cell, and 1E ends a row.
  [[nodiscard]] bool has_control_separator() const noexcept { return separator == '\x01' || separator == '\x1F'; }
  [[nodiscard]] bool ends_row(char c) const noexcept {
    return c == '\n' || c == '\r' || (c == '\x1E' && separator == '\x1F');
  }
};

struct Cell {
  enum class End : std::uint8_t { separator, row, unknown };

  std::string_view content;  ///< Inside its quotes, with its escapes.
  std::size_t size = 0;      ///< With the separator or line end behind it.
  End end = End::row;        ///< `unknown` if only more input can tell.
  bool is_quoted = false;
  /// Its quote is never closed, or it goes on behind the closing one. It is then read as if quotes meant nothing, so
  /// that it does not swallow the next rows.
  bool has_bad_quotes = false;
};

/// Reads the cell that starts `text`. `last` says that nothing follows `text`, and `in_quotes` that an earlier piece of
/// the cell has opened a quote.
[[nodiscard]] Cell read_cell(std::string_view text, const Dialect& dialect, bool last, bool in_quotes = false) noexcept;

struct Row {
  std::vector<std::string> cells;  ///< Doubled quotes are single again.
  bool has_bad_quotes = false;
};

[[nodiscard]] std::vector<Row> read_rows(std::string_view text, const Dialect& dialect, std::size_t most = SIZE_MAX);

/// Removes the line `sep=;`, which Excel hides, from the start of `text`. Returns its separator, or 0.
char take_separator_line(std::string_view& text) noexcept;

/// Ends in CR LF. Every cell that holds any usual separator is quoted, because spreadsheets split at several at once.
[[nodiscard]] std::string write_row(std::span<const std::string> cells, char separator = ',');

/// With an apostrophe in front if a spreadsheet would take `text` for a formula.
[[nodiscard]] std::string as_text_cell(std::string_view text);

}  // namespace charsift::csv
