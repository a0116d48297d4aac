#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/messages.hpp"
#include "cli/own_output.hpp"
#include "cli/source_options.hpp"
#include "cli/table_file.hpp"
#include "jobs/census/counter.hpp"
#include "os/file_system.hpp"
#include "os/thread_pool.hpp"
#include "os/walk.hpp"
#include "report/census.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

using Render = std::string (*)(const census::Census&);

struct CensusArguments {
  std::vector<std::string> paths;
  TranscodeOptions reading{.malformed = Malformed::replace};
  Encoding target = Encoding::iso_8859_1;
  std::string output, table;
  Render render = report::census_as_text;
  bool json = false;
};

std::optional<mapping::Table> table_to_update(const CensusArguments& arguments) {
  const auto status = os::target_status(arguments.table);
  const bool has_rows = status && status->type == os::NodeType::file && status->size > 0;
  return has_rows ? read_table(arguments.table, arguments.target) : mapping::Table(arguments.target);
}

// The table is read again, since an editor may have saved it while the census ran.
Exit write_table(const CensusArguments& arguments, const census::Census& census) {
  Output output(arguments.table);
  auto table = table_to_update(arguments);
  if (!table) return Exit::bad_data;
  const auto [characters, added, open] = table->update(census.to_map);
  const std::string bytes = table->bytes();
  if (bytes.size() > mapping::Table::max_size) {
    say(fmt::format(
        "{}: not written: with {} it would be larger than the {} MiB that feed reads; choose a wider --target",
        arguments.table, counted(characters, "character"), mapping::Table::max_size >> 20));
    return Exit::bad_data;
  }
  output.write(bytes);
  output.commit();
  say(fmt::format("{}: {}, {} new, {} UNMAPPED", arguments.table, counted(characters, "character"), added, open));
  return Exit::done;
}

Exit count(Job& job, census::Counter& counter, TranscodeOptions options) {
  options.source = job.source(std::move(options.source));
  const TranscodeReport report = counter.count([&] { return job.input().read(); }, options, job.index());
  return report.decision.binary ? job.skip("it is not text") : tell_of_reading(job, options, report);
}

Exit run(const CensusArguments& arguments) {
  if (!arguments.output.empty()) refuse_to_replace_input(arguments.paths, arguments.output);
  if (!arguments.table.empty()) {
    refuse_to_replace_input(arguments.paths, arguments.table);
    if (os::is_same_path(arguments.table, arguments.output)) {
      throw UsageError("the report would replace the table; give -o and --write-map different files");
    }
    if (!table_to_update(arguments)) return Exit::bad_data;
  }
  Output output(arguments.output);
  Exit exit = Exit::done;
  Batch batch;
  batch.paths = os::list_files(arguments.paths.empty() ? std::vector<std::string>{"-"} : arguments.paths,
                               [&](const os::Error& error) {
                                 say(error.what());
                                 exit = Exit::trouble;
                               });
  drop_own_output(batch.paths, arguments.output);
  if (!arguments.table.empty()) drop_own_output(batch.paths, arguments.table, true);

  std::vector<census::Counter> counters(os::cores());
  if (!batch.paths.empty()) {
    exit = std::max(exit,
                    run_batch(batch, [&](Job& job) { return count(job, counters[job.worker()], arguments.reading); }));
  }
  const census::Census census = census::Counter::merge(counters, std::move(batch.paths), arguments.target);
  if (!arguments.table.empty() && exit != Exit::done) say(arguments.table + ": not written");
  if (!arguments.table.empty() && exit == Exit::done) exit = write_table(arguments, census);
  output.write((arguments.json ? report::census_as_json : arguments.render)(census));
  output.commit_if(exit == Exit::done);
  return exit;
}

}  // namespace

void add_census(Parser& root) {
  const auto arguments = std::make_shared<CensusArguments>();
  Parser command = root.command("census", "List every character that files use, references included",
                                "  charsift census --format html -o census.html archive/\n"
                                "  charsift census --target iso-8859-1 --write-map map.csv archive/");
  command.positionals("PATH", "Files and folders; none or - is standard input", arguments->paths);
  command.option("--target", "NAME", "The encoding whose characters a receiver takes (ISO-8859-1)",
                 [&target = arguments->target](const std::string& typed) { target = options::encoding(typed); });
  command.option("--write-map", "FILE", "Write a mapping table for feed, or add the new characters to one",
                 arguments->table);
  command.choice<Render>("--format", "The form of the report (text)", arguments->render,
                         {{"text", report::census_as_text},
                          {"json", report::census_as_json},
                          {"csv", report::census_as_csv},
                          {"html", report::census_as_html}});
  command.flag("--json", arguments->json, "The same as --format json");
  command.option("-o,--output", "FILE", "Write the report here, wholly or not at all", arguments->output);
  add_source_options(command, arguments->reading.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
