#include "jobs/sql/size_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

// https://dev.mysql.com/doc/refman/8.4/en/innodb-limits.html, myisam-storage-engine.html and column-count-limit.html
namespace charsift::sql {
namespace {

bool grows(const Column& column) noexcept { return column.is_converted() && column.charset->most_bytes < 4; }

/// A lower bound: numbers and dates count as one byte.
std::uint64_t bytes_after(const Column& column, std::uint32_t prefix = 0) noexcept {
  const std::uint64_t length = std::max(prefix != 0 ? prefix : column.length, 1U);
  const bool is_ascii_only = column.charset != nullptr && column.charset->kind == Charset::Kind::ascii;
  return column.kind == Column::Kind::text && !is_ascii_only ? 4 * length : length;
}

void check_key(const Table& table, const Key& key, bool is_recent_server, DumpReport& report) {
  constexpr std::uint64_t compact_limit = 767;
  const bool is_innodb = !is_among(table.engine, "myisam aria");
  const std::uint64_t limit = is_innodb ? 3072 : table.engine == "aria" ? 2300 : 1000;
  std::uint64_t total = 0, longest = 0;
  for (const auto& [column, prefix] : key.parts) {
    total += bytes_after(*column, prefix);
    if (grows(*column)) longest = std::max(longest, bytes_after(*column, prefix));
  }
  const auto warn = [&](std::uint64_t bytes, std::uint64_t most, std::string_view where, std::string_view cure) {
    std::string columns;
    for (const Key::Part& part : key.parts) columns += (columns.empty() ? "" : ", ") + part.column->name;
    report.warn(key.line, fmt::format("{}: index {} ({}) needs {} bytes in utf8mb4, past the limit of {} {}; index at "
                                      "most {} characters{}",
                                      table.name, key.name, columns, bytes, most, where, most / 4, cure));
  };
  if (longest == 0 || key.is_hashed) return;
  if (total > limit) return warn(total, limit, is_innodb ? "in InnoDB" : "in this engine", "");
  if (!is_innodb || longest <= compact_limit) return;
  if (is_among(table.row_format, "compact redundant")) {
    warn(longest, compact_limit, "in this row format", ", or use ROW_FORMAT=DYNAMIC");
  } else if (table.row_format.empty() && !is_recent_server) {
    warn(longest, compact_limit, "before MySQL 5.7 and MariaDB 10.2", ", or load it into a later server");
  }
}

}  // namespace

void check_size_limits(const Table& table, bool is_recent_server, DumpReport& report) {
  constexpr std::uint64_t row_limit = 65535;
  if (table.is_system || std::ranges::none_of(table.columns, grows)) return;
  std::uint64_t row = 0;
  for (const Column& column : table.columns) row += bytes_after(column);
  if (row > row_limit) {
    report.warn(table.line, fmt::format("{}: a row needs {} bytes in utf8mb4, past the limit of {}; make its longest "
                                        "VARCHAR columns TEXT",
                                        table.name, row, row_limit));
  }
  for (const Key& key : table.keys) check_key(table, key, is_recent_server, report);
}

bool names_recent_server(std::string_view comment) {
  if (!take_prefix(comment, "-- Server version")) return false;
  const auto take_number = [&comment] {
    comment = trim_start(comment, "\t :.");
    int number = 0;
    const char* end = std::from_chars(comment.data(), comment.data() + comment.size(), number).ptr;
    comment.remove_prefix(static_cast<std::size_t>(end - comment.data()));
    return number;
  };
  const int major = take_number(), minor = take_number();
  return std::pair(major, minor) >= (major < 10 ? std::pair(5, 7) : std::pair(10, 2));
}

}  // namespace charsift::sql
