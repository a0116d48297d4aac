#include <fmt/format.h>

#include <memory>
#include <optional>

#include "base/families.hpp"
#include "cli/batch.hpp"
#include "cli/change_log.hpp"
#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "jobs/sql/charsets.hpp"
#include "jobs/sql/convert.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

struct SqlArguments {
  Batch batch;
  sql::DumpOptions options;
  std::string log;
  bool explain = false, check = false;
};

std::string values_from_line(const Places& places) {
  return fmt::format("{}, {}in line {}", counted(places.count, "value"), places.count > 1 ? "the first " : "",
                     places.first_line);
}

/// Returns whether any value changed.
bool tell_column(Job& job, const sql::ColumnReport& column, bool explains) {
  const std::string name = column.table.empty() ? "outside the rows" : column.table + '.' + column.column;
  std::string changes;
  const auto add = [&](const Places& places, std::string_view what) {
    if (places.count > 0) changes += fmt::format("{}{} {}", changes.empty() ? "" : ", ", places.count, what);
  };
  add(column.converted, "converted");
  add(column.repaired, "repaired");
  add(column.recounted, "with new serialized lengths");
  if (!changes.empty()) job.say(name + ": " + changes);
  if (explains) {
    for (const auto& [story, places] : column.stories)
      job.say(fmt::format("{}: {}: {}", name, story, values_from_line(places)));
  }
  const auto warn = [&](const Places& places, std::string_view what, std::string_view cure) {
    if (places.count > 0) job.say(fmt::format("warning: {}: {} in {}{}", name, what, values_from_line(places), cure));
  };
  warn(column.doubtful, "the right reading is unsure", "; if they are in a legacy encoding, --from names it");
  warn(column.lost, "characters cannot be recovered", "");
  warn(column.binary, "binary data",
       column.copies_binary ? "; it was copied"
                            : "; it was decoded like text, so make the column binary and dump again");
  warn(column.stale_lengths, "serialized strings changed", "; they are no whole serialized value, so check each s:N:");
  warn(column.equal_keys, "two keys have become equal",
       "; whatever reads them keeps only one, so merge or rename them");
  return !changes.empty();
}

/// Returns whether anything changed but for labels that were missing.
bool tell_dump(Job& job, const sql::DumpReport& report, const SqlArguments& arguments) {
  bool has_changes = report.relabelled + report.hex_blobs > 0;
  for (const sql::ColumnReport& column : report.columns) has_changes |= tell_column(job, column, arguments.explain);
  if (report.relabelled > 0) job.say("rewritten for UTF-8: " + counted(report.relabelled, "declaration"));
  if (report.labels_added > 0)
    job.say("added, where no encoding was named: " + counted(report.labels_added, "declaration"));
  if (report.hex_blobs > 0) {
    job.say("in hexadecimal, since UTF-8 would misread their escapes: " + counted(report.hex_blobs, "binary value"));
  }
  if (!has_changes && arguments.explain) job.say("nothing to convert");
  for (const auto& [line, message] : report.warnings) job.say(fmt::format("warning: line {}: {}", line, message));
  if (report.unlisted_warnings > 0) job.say("and " + counted(report.unlisted_warnings, "more warning"));
  return has_changes;
}

/// Returns whether anything changed, or nothing if the dump cannot be converted.
std::optional<bool> convert_dump_file(Job& job, const SqlArguments& arguments, ChangeLog* log) {
  std::string entries;
  sql::DumpStreams streams{
      .read = [&](std::span<char> room) { return job.input().read_into(room); },
      .write = [&](std::string_view bytes) { arguments.check ? void() : job.write(bytes); },
  };
  if (log != nullptr) {
    streams.on_change = [&](const sql::ValueChange& value) {
      report::Json object = report::object_with_path(job.path());
      object["table"] = report::text_or_null(value.table);
      object["column"] = value.table.empty() ? report::Json() : report::Json(value.column);
      entries += ChangeLog::entry(std::move(object), value.change);
      if (entries.size() >= 65536) log->write(std::exchange(entries, {}));
    };
  }
  std::optional<bool> has_changes;
  try {
    has_changes = tell_dump(job, sql::convert_dump(arguments.options, streams), arguments);
  } catch (const sql::DumpError& error) {
    job.say(error.what());
  }
  if (log != nullptr) log->write(entries);
  return has_changes;
}

Exit run_sql(const SqlArguments& arguments) {
  const Batch& batch = arguments.batch;
  if (arguments.check && !batch.output.empty()) throw UsageError("--check writes nothing; leave out -o");
  if (batch.paths.size() > 1) throw UsageError("give one dump; for a schema and its data, pipe both through cat");
  std::optional<ChangeLog> log;
  if (!arguments.log.empty()) log.emplace(arguments.log, batch, !arguments.check);
  std::optional<bool> has_changes;
  const Exit exit = run_batch(batch, [&](Job& job) {
    has_changes = convert_dump_file(job, arguments, log ? &*log : nullptr);
    return !has_changes || (*has_changes && arguments.check) ? Exit::bad_data : Exit::done;
  });
  if (log) log->commit(!has_changes);
  return exit;
}

Encoding dump_encoding(const std::string& typed) {
  // The databases have names of their own, such as utf8mb4 and WIN1251.
  const sql::Charset* charset = sql::find_charset(typed, sql::Dialect::mysql);
  if (charset == nullptr) charset = sql::find_charset(typed, sql::Dialect::postgresql);
  const Encoding chosen =
      charset != nullptr && charset->encoding ? *charset->encoding : read_as(options::encoding(typed));
  if (!extends_ascii(chosen) || is_stateful(chosen)) {
    throw UsageError(fmt::format("--from: no database writes its dumps in {}; decode the file first", name(chosen)));
  }
  return chosen;
}

}  // namespace

void add_sql(Parser& root) {
  const auto arguments = std::make_shared<SqlArguments>();
  Parser command = root.command("sql", "Turn a dump of MySQL, MariaDB, PostgreSQL or SQLite into right UTF-8",
                                "  charsift sql old.sql -o new.sql\n"
                                "  mysqldump --hex-blob blog | charsift sql --check --explain\n"
                                "  pg_dump shop | charsift sql --from windows-1251 --log changes.jsonl -o shop.sql");
  command.positionals("FILE", "The dump; none or - is standard input", arguments->batch.paths);
  arguments->batch.add_output(command);
  command.flag("--check", arguments->check, "Only report; exit 1 if any value or declaration would change");
  command.flag("--explain", arguments->explain, "Also tell what had happened to the text of each column");
  command.option("--log", "FILE", "List each changed value there, as one JSON object a line", arguments->log);
  command.option("-f,--from", "NAME", "What legacy text is really in, whatever the dump or a latin1 column says",
                 [&from = arguments->options.from](const std::string& typed) { from = dump_encoding(typed); });
  command.flag("--widen", arguments->options.widen, "Give MySQL's converted TEXT columns the next larger type");
  command.on_run([arguments] { return run_sql(*arguments); });
}

}  // namespace charsift::cli
