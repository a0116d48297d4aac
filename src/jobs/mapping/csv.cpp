#include "jobs/mapping/csv.hpp"

#include <optional>

#include "base/ascii.hpp"

namespace charsift::mapping {
namespace {

// `rest` starts behind the opening quote.
std::optional<std::string> take_quoted(std::string_view& rest) {
  std::string cell;
  while (true) {
    cell += take_until(rest, "\"");
    if (!take_prefix(rest, "\"")) return std::nullopt;
    if (!take_prefix(rest, "\"")) return cell;
    cell += '"';
  }
}

std::optional<std::vector<std::string>> take_cells(std::string_view& rest, char separator) {
  const std::string stops{separator, '\r', '\n'};
  std::vector<std::string> cells;
  do {
    std::string_view quoted = trim_start(rest, " ");
    if (!take_prefix(quoted, "\"")) {
      cells.emplace_back(take_until(rest, stops));
      continue;
    }
    auto cell = take_quoted(quoted);
    if (!cell || !trim(take_until(quoted, stops)).empty()) return std::nullopt;
    cells.push_back(std::move(*cell));
    rest = quoted;
  } while (take_prefix(rest, {&separator, 1}));
  return cells;
}

}  // namespace

std::vector<CsvRow> read_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows;
  while (!text.empty()) {
    std::string_view rest = text;
    if (auto cells = take_cells(rest, separator)) {
      rows.push_back({std::move(*cells)});
      text = rest;
    } else {
      rows.push_back({{std::string(take_until(text, "\r\n"))}, true});
    }
    take_prefix(text, "\r");
    take_prefix(text, "\n");
  }
  return rows;
}

std::string csv_line(std::span<const std::string> cells, char separator) {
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

}  // namespace charsift::mapping
