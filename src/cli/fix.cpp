#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "base/drain.hpp"
#include "charsift/document_repair.hpp"
#include "cli/change_log.hpp"
#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/messages.hpp"
#include "cli/own_output.hpp"
#include "document/fix/problems.hpp"
#include "os/file.hpp"
#include "report/json.hpp"
#include "report/words/words.hpp"
#include "text/repair/warnings.hpp"
#include "text/restore/guess.hpp"
#include "text/restore/original/original_stage.hpp"

namespace charsift::cli {
namespace {

struct FixArguments {
  Batch batch;
  RepairOptions options;
  SyntaxOptions syntax;
  std::string log, original;
  bool explain = false, check = false;
};

void tell_repairs(Job& job, const FixArguments& arguments, const RepairReport& report) {
  Places all;
  for (const auto& [story, places] : report.stories) {
    all = all.count == 0 ? places : Places{all.count + places.count, all.first_offset, all.first_line};
    if (arguments.explain || arguments.check) job.say(story + ": " + repair::describe(places));
  }
  for (const RepairReport::Suspicion& suspicion : report.suspicions) {
    if (arguments.explain) job.say((suspicion.was_decoded ? "unsure: " : "declined: ") + repair::explain(suspicion));
  }
  if (all.count == 0 && report.suspicions.empty() && arguments.explain) job.say("nothing to repair");
  if (all.count == 0 || arguments.explain || arguments.check) return;
  const auto guesses = std::ranges::find(report.stories, restore::guessed_story, &RepairReport::Story::text);
  const std::string by_guess =
      guesses == report.stories.end() ? "" : fmt::format("; {} by a guess", guesses->places.count);
  job.say("repaired " + repair::describe(all) + by_guess);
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
    const std::string_view flags = code == "suspected-mojibake" ? " with --written and --read-as"
                                   : code == "unsure-encoding"  ? " with --from"
                                                                : "";
    job.say(code == fixing::no_field_found ? warning : fmt::format("warning: {}{}", warning, flags));
    if (code == "lost-characters" && !arguments.options.guess) {
      job.say(arguments.options.original
                  ? "--guess restores the likely ones"
                  : "--guess restores the likely ones, and --original FILE takes them from an older copy");
    }
  }
  if (has_no_field) return Exit::bad_data;
  return arguments.check && !report.stories.empty() ? Exit::bad_data : Exit::done;
}

/// Reads no more than shows that it is too large.
std::string read_original(const FixArguments& arguments) {
  const std::vector<std::string>& paths = arguments.batch.paths;
  if (paths.size() > 1) throw UsageError("--original is a copy of one file; give only that file");
  if (!arguments.syntax.fields.empty()) throw UsageError("--original restores all fields; leave out --field");
  if (arguments.original == "-" && (paths.empty() || paths[0] == "-")) {
    throw UsageError("--original and the damaged file cannot both be standard input");
  }
  const auto keep_from = [&](const std::string& flag, const std::string& written) {
    if (written.empty() || written == "-" || !is_input_at(arguments.original, written)) return;
    throw UsageError(fmt::format("{} {} is also the original; write to a file of its own", flag, written));
  };
  keep_from("--log", arguments.log);
  keep_from("-o", arguments.batch.output);
  if (arguments.batch.in_place && !paths.empty()) keep_from("--in-place", paths[0]);
  return os::File::open(arguments.original).read_all(restore::largest_original);
}

Exit run(FixArguments arguments) {
  const Batch& batch = arguments.batch;
  if (arguments.check && (batch.in_place || !batch.output.empty())) {
    throw UsageError("--check writes nothing; leave out -o and --in-place");
  }
  const Syntax type = arguments.syntax.type;
  if (!arguments.syntax.fields.empty() && type != Syntax::automatic && type != Syntax::json && type != Syntax::csv) {
    throw UsageError("--field needs --type json or csv");
  }
  try {
    const Repairer trial({.legacy = arguments.options.legacy});
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("--from: {}; leave it out, or decode the file first", error.what()));
  }
  try {
    const Repairer trial(arguments.options);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
  std::string original;
  if (!arguments.original.empty()) {
    arguments.options.original = original = read_original(arguments);
    try {
      const Repairer trial(arguments.options);
    } catch (const std::invalid_argument& error) {
      const bool is_size = original.size() > restore::largest_original;
      throw UsageError(
          fmt::format("{}: {}{}", arguments.original, error.what(), is_size ? "" : "; name its encoding with --from"));
    }
  }
  std::optional<ChangeLog> log;
  if (!arguments.log.empty()) log.emplace(arguments.log, batch, !arguments.check);
  const Exit exit = run_batch(batch, [&](Job& job) { return fix_file(job, arguments, log ? &*log : nullptr); });
  if (log) log->commit(exit == Exit::trouble || (exit == Exit::bad_data && !arguments.check));
  return exit;
}

}  // namespace

void add_fix(Parser& root) {
  const auto arguments = std::make_shared<FixArguments>();
  Parser command = root.command("fix", "Repair garbled text: mojibake, double encoding and mixed encodings",
                                "  charsift fix --explain dump.sql -o fixed.sql\n"
                                "  charsift fix --written windows-1254 --read-as latin1 film.srt\n"
                                "  charsift fix --check --log - *.csv\n"
                                "  charsift fix --guess --log guesses.jsonl names.csv -o restored.csv\n"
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
  Parser named = command.group("Naming the misreading");
  named.option(
      "--written", "NAME", "The encoding that the text was written in",
      [&options = arguments->options](const std::string& typed) { options.written = options::encoding(typed); });
  named.option(
      "--read-as", "NAME", "The encoding that it was wrongly read in",
      [&options = arguments->options](const std::string& typed) { options.read_as = options::encoding(typed); });
  Parser lost = command.group("Characters that became U+FFFD or ?");
  lost.flag("--guess", arguments->options.guess, "Restore those that the words around them make likely");
  lost.option("--original", "FILE", "Put them back from this older, intact copy, and keep the edits",
              arguments->original);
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
