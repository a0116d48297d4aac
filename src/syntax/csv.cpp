#include "syntax/csv.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace charsift::csv {
namespace {

std::size_t find_cell_end(std::string_view text, std::size_t at, const Dialect& dialect) noexcept {
  const char separator = dialect.separator, escape = dialect.has_backslashes ? '\\' : separator;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (c != separator && c != escape && byte_at(text, at) >= ' ') continue;
    if (c == separator || dialect.ends_row(c)) return at;
    if (c == escape) ++at;
  }
  return text.size();
}

std::size_t find_closing_quote(std::string_view text, std::size_t at, const Dialect& dialect) noexcept {
  for (;; at += 2) {
    while (dialect.has_backslashes && at < text.size() && text[at] != dialect.quote) at += text[at] == '\\' ? 2 : 1;
    at = std::min(text.find(dialect.quote, at), text.size());
    if (at + 1 >= text.size() || text[at + 1] != dialect.quote) return at;
  }
}

/// For a cell whose separator or line end is at `end`.
Cell ended_at(Cell cell, std::string_view text, std::size_t end, const Dialect& dialect, bool last) noexcept {
  cell.size = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
  if (!last && end + 1 >= text.size()) {
    cell.end = Cell::End::unknown;
  } else if (end < text.size() && text[end] == dialect.separator) {
    cell.end = Cell::End::separator;
  }
  return cell;
}

}  // namespace

Cell read_cell(std::string_view text, const Dialect& dialect, bool last, bool in_quotes) noexcept {
  const auto skip_spaces = [text](std::size_t at) {
    while (at < text.size() && text[at] == ' ') ++at;
    return at;
  };
  const std::size_t opening = skip_spaces(0);
  const bool has_quote = in_quotes || (dialect.quote != 0 && opening < text.size() && text[opening] == dialect.quote);
  if (has_quote) {
    const std::size_t begin = in_quotes ? 0 : opening + 1, closing = find_closing_quote(text, begin, dialect);
    const Cell quoted{.content = text.substr(begin, closing - begin), .is_quoted = true};
    if (closing == text.size() && !last) return ended_at(quoted, text, closing, dialect, last);
    // The limit spares a reader of a stream from waiting for the end of the padding.
    constexpr std::size_t longest_padding = 1024;
    const std::size_t limit = std::min(closing + longest_padding, text.size());
    std::size_t end = closing + 1;
    while (end < limit && text[end] != dialect.separator && (text[end] == ' ' || text[end] == '\t')) ++end;
    if (end == text.size() || (end < text.size() && (text[end] == dialect.separator || dialect.ends_row(text[end])))) {
      return ended_at(quoted, text, end, dialect, last);
    }
  }
  const std::size_t end = find_cell_end(text, 0, dialect);
  return ended_at({.content = text.substr(0, end), .has_bad_quotes = has_quote}, text, end, dialect, last);
}

std::vector<Row> read_rows(std::string_view text, const Dialect& dialect, std::size_t most) {
  std::vector<Row> rows;
  while (!text.empty() && rows.size() < most) {
    Row& row = rows.emplace_back();
    for (Cell cell{.end = Cell::End::separator}; cell.end == Cell::End::separator; text.remove_prefix(cell.size)) {
      cell = read_cell(text, dialect, true);
      row.has_bad_quotes |= cell.has_bad_quotes;
      std::string& content = row.cells.emplace_back();
      for (std::size_t at = 0; at < cell.content.size(); ++at) {
        content += cell.content[at];
        if (cell.is_quoted && cell.content[at] == dialect.quote && !dialect.has_backslashes) ++at;
      }
    }
  }
  return rows;
}

char take_separator_line(std::string_view& text) noexcept {
  if (!starts_with_any_case(text, "sep=")) return 0;
  const std::string_view line = take_until(text, "\r\n");
  take_prefix(text, "\r");
  take_prefix(text, "\n");
  return line.size() > 4 ? line[4] : '\0';
}

std::string write_row(std::span<const std::string> cells, char separator) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += separator;
    if (cell.find_first_of(",;|\t\"\r\n") == std::string::npos) {
      line += cell;
      continue;
    }
    line += '"';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    line += '"';
  }
  return line + "\r\n";
}

std::string as_text_cell(std::string_view text) {
  const bool formula = trim_start(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  return std::string(formula ? "'" : "").append(text);
}

}  // namespace charsift::csv
