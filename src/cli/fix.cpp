#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "base/drain.hpp"
#include "charsift/document_repair.hpp"
#include "cli/change_log.hpp"
#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/messages.hpp"
#include "document/fix/problems.hpp"
#include "report/json.hpp"
#include "report/words/words.hpp"
#include "text/repair/warnings.hpp"

namespace charsift::cli {
namespace {

struct FixArguments {
  Batch batch;
  RepairOptions options;
  SyntaxOptions syntax;
  std::string log;
  bool explain = false, check = false;
};

void tell_repairs(Job& job, const FixArguments& arguments, const RepairReport& report) {
  Places all;
  for (const auto& [story, places] : report.stories) {
    all = all.count == 0 ? places : Places{all.count + places.count, all.first_offset, all.first_line};
    if (arguments.explain || arguments.check) job.say(story + ": " + repair::describe(places));
  }
  if (all.count == 0 && arguments.explain) job.say("nothing to repair");
  if (all.count > 0 && !arguments.explain && !arguments.check) job.say("repaired " + repair::describe(all));
}

Exit fix_file(Job& job, const FixArguments& arguments, ChangeLog* log) {
  std::string entries, text;
  const auto note = [&](const Change& change) {
    entries += ChangeLog::entry(report::object_with_path(job.path()), change);
  };
  SyntaxOptions syntax = arguments.syntax;
  syntax.file_name = job.source({}).file_name;
  DocumentRepairer repairer(arguments.options, syntax, log != nullptr ? Repairer::Listener(note) : nullptr);
  const RepairReport& report = repairer.report();
  for (bool last = false; !last; text.clear()) {
    std::string_view chunk = job.input().read();
    last = chunk.empty();
    run_appending(repairer, chunk, text, last);
    if (report.binary && (arguments.batch.in_place || arguments.check)) return job.skip("it is binary data, not text");
    if (!arguments.check) job.write(text);
    if (!entries.empty()) log->write(std::exchange(entries, {}));
  }
  if (!report.binary) tell_repairs(job, arguments, report);
  bool has_no_field = false;
  for (const auto& [code, warning] : repairer.warnings()) {
    has_no_field |= code == fixing::no_field_found;
    job.say(code == fixing::no_field_found ? warning : "warning: " + warning);
  }
  if (has_no_field) return Exit::bad_data;
  return arguments.check && !report.stories.empty() ? Exit::bad_data : Exit::done;
}

Exit run(const FixArguments& arguments) {
  const Batch& batch = arguments.batch;
  if (arguments.check && (batch.in_place || !batch.output.empty())) {
    throw UsageError("--check writes nothing; leave out -o and --in-place");
  }
  const Syntax type = arguments.syntax.type;
  if (!arguments.syntax.fields.empty() && type != Syntax::automatic && type != Syntax::json && type != Syntax::csv) {
    throw UsageError("--field needs --type json or csv");
  }
  try {
    const Repairer trial(arguments.options);
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--from: {}; leave it out, or decode the file first", error.what()));
  }
  std::optional<ChangeLog> log;
  if (!arguments.log.empty()) log.emplace(arguments.log, batch, !arguments.check);
  const Exit exit = run_batch(batch, [&](Job& job) { return fix_file(job, arguments, log ? &*log : nullptr); });
  if (log) log->commit();
  return exit;
}

}  // namespace

void add_fix(Parser& root) {
  const auto arguments = std::make_shared<FixArguments>();
  Parser command = root.command("fix", "Repair garbled text: mojibake, double encoding and mixed encodings",
                                "  charsift fix --explain dump.sql -o fixed.sql\n"
                                "  charsift fix --check --log - *.csv\n"
                                "  charsift fix --field title --field body posts.jsonl\n"
                                "  charsift fix --in-place --log changes.jsonl posts/*.md");
  arguments->batch.add_inputs(command);
  arguments->batch.add_output(command);
  arguments->batch.add_in_place(command);
  command.flag("--check", arguments->check, "Only report; exit 1 if anything would change");
  command.flag("--explain", arguments->explain, "Tell on standard error what had happened to the text");
  command.option("--log", "FILE", "List each change there, as one JSON object a line", arguments->log);
  command.option(
      "-f,--from", "NAME", "The encoding of the bytes that are not UTF-8; else it is detected",
      [&options = arguments->options](const std::string& typed) { options.legacy = options::encoding(typed); });
  Parser syntax = command.group("JSON, CSV, HTML and XML");
  syntax.choice<Syntax>("--type", "The input's syntax; else from its extension or content", arguments->syntax.type,
                        options::syntaxes);
  syntax.option("--field", "NAME", "Repair only this key, or the column with this title or number; may be repeated",
                [&fields = arguments->syntax.fields](const std::string& name) { fields.push_back(name); });
  Parser more = command.group("Further changes");
  more.flag("--unescape", arguments->options.references, "Expand HTML character references, even doubly escaped");
  more.flag("--fold-typography", arguments->options.typography, "Turn curly quotes, dashes and the like into ASCII");
  add_form_option(more, "--normalize", "Normalize the text", arguments->options.form);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
