#include "jobs/sql/convert.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "charsift/decoder.hpp"
#include "jobs/sql/reader.hpp"

namespace charsift::sql {
namespace {

/// Stops at files that are often taken for a dump in SQL, and says how to get one.
void refuse_other_formats(std::string_view start, Input& input) {
  using namespace std::string_view_literals;
  const auto refuse_if = [&](bool applies, std::string_view what, std::string_view cure) {
    if (applies) input.fail(0, fmt::format("this is {}; {}", what, cure));
  };
  const auto starts_with_any = [start](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [start](std::string_view mark) { return start.starts_with(mark); });
  };
  refuse_if(starts_with_any({"\x1F\x8B", "\x28\xB5\x2F\xFD", "BZh", "\3757zXZ", "PK\x03\x04"}), "compressed",
            "pipe it through zcat or its like");
  refuse_if(starts_with_any({"PGDMP", "toc.dat\0"sv}), "an archive of pg_dump", "pipe it through pg_restore -f -");
  refuse_if(start.starts_with("SQLite format 3"), "a database of SQLite", "take a dump with sqlite3 FILE .dump");
  refuse_if(starts_with_any({"\xFF\xFE", "\xFE\xFF"}) || start.substr(0, 2).find('\0') != std::string_view::npos,
            "UTF-16, as PowerShell's > writes it, which also damages BLOBs",
            "take the dump again with --result-file or --file, or else pipe it through charsift decode");
  refuse_if(start.find('\n') == std::string_view::npos && start.find(";\r") != std::string_view::npos,
            "a file whose lines end in CR alone", "no database can load it until they end in LF");
}

}  // namespace

DumpReport convert_dump(const DumpOptions& options, const DumpStreams& streams) {
  Input input(streams.read);
  const std::string_view start = input.peek(1 << 20);
  refuse_other_formats(start, input);
  const auto dialect = dialect_of(start);
  const bool backslash_escapes = dialect ? dialect == Dialect::mysql : has_only_mysql_escapes(start);
  // An editor that has put a mark there has saved the file as UTF-8, whatever its label still says.
  const std::string_view mark = byte_order_mark(Encoding::utf_8);
  const bool is_marked = start.starts_with(mark);
  Session session(dialect.value_or(backslash_escapes ? Dialect::mysql : Dialect::sqlite), backslash_escapes,
                  is_marked && !options.from ? Encoding::utf_8 : options.from);
  if (is_marked) {
    input.seek(mark.size());
    input.release();
  }
  DumpReport report;
  Reader(options, streams, input, session, !dialect, report).run();
  return report;
}

}  // namespace charsift::sql
