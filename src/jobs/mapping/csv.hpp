#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// https://www.rfc-editor.org/rfc/rfc4180, with any separator and any line end.
namespace charsift::mapping {

struct CsvRow {
  std::vector<std::string> cells;
  bool bad_quotes = false;  ///< A quoted cell is never closed, or goes on after its closing quote.
};

/// A row with bad quotes ends with its first line, so that it does not swallow the next ones.
[[nodiscard]] std::vector<CsvRow> read_csv(std::string_view text, char separator);

/// Ends in CR LF. Every cell that holds any usual separator is quoted, because spreadsheets split at several at once.
[[nodiscard]] std::string csv_line(std::span<const std::string> cells, char separator = ',');

/// With an apostrophe in front if a spreadsheet would take `text` for a formula.
[[nodiscard]] std::string as_text_cell(std::string_view text);

}  // namespace charsift::mapping
