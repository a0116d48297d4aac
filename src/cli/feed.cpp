#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/families.hpp"
#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/messages.hpp"
#include "cli/own_output.hpp"
#include "cli/source_options.hpp"
#include "cli/table_file.hpp"
#include "document/document_type.hpp"
#include "jobs/feed/inputs.hpp"
#include "jobs/feed/output_folder.hpp"
#include "jobs/feed/rewrite.hpp"
#include "os/file_system.hpp"
#include "os/thread_pool.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

struct FeedArguments {
  Batch batch;
  feed::Options options;
  Encoding repertoire = Encoding::iso_8859_1;
  std::string table;
};

/// `feed::Occurrences` over many files.
struct Total {
  feed::Occurrences all;
  std::size_t first_file = 0;

  void add(const feed::Occurrences& more, std::size_t file) {
    const std::uint64_t count = all.count + more.count;
    if (more.count > 0 && (all.count == 0 || file < first_file)) *this = {more, file};
    all.count = count;
  }
};

struct Worker {
  mapping::Mapper mapper;
  Total mapped, escaped;
  std::uint64_t refused = 0;
  bool met_unmapped = false;
};

bool writes_folder(const Batch& batch) {
  if (batch.output.empty() || batch.output == "-" || batch.output == "/dev/null") return false;
  return batch.output.ends_with('/') || os::is_folder(batch.output) || batch.paths.size() > 1 ||
         os::is_folder(batch.paths[0]);
}

Exit tell(Job& job, const feed::Result& result, Worker& worker) {
  const feed::WriteReport& writing = result.writing;
  const auto say_at = [&job](Position position, std::string_view message) {
    job.say_lines(
        message_line(fmt::format("{}:{}:{}: {}", job.input().name(), position.line, position.column, message)));
  };
  for (const Finding& problem : writing.problems.listed()) {
    say_at({problem.line, problem.column}, problem.message);
    worker.met_unmapped = worker.met_unmapped || problem.rule == feed::rule::unmapped;
  }
  if (const std::uint64_t more = writing.problems.unlisted(); more > 0) job.say("and " + counted(more, "more problem"));
  tell_of_reading(job, {}, result.reading, {.malformed_advice = "use --trust bytes"});
  if (writing.mislabelled) job.say("its declaration would garble it; correct that, or use --trust bytes or --from");
  if (writing.mojibake) {
    say_at(*writing.mojibake, "warning: this looks like mojibake, which mapping can make permanent; see charsift fix");
  }
  if (!result.ok()) {
    ++worker.refused;
    return Exit::bad_data;
  }
  if (writing.fragment) job.say("warning: this is a fragment, not a document with one root element");
  if (writing.unverified.count > 0) {
    say_at(writing.unverified.first,
           fmt::format("warning: {} kept, which only the external DTD can declare; this is the first",
                       counted(writing.unverified.count, "unknown entity name")));
  }
  worker.mapped.add(writing.mapped, job.index());
  worker.escaped.add(writing.escaped, job.index());
  return Exit::done;
}

Exit write_one(Job& job, feed::Options options, const feed::Inputs& inputs, feed::OutputFolder* folder,
               Worker& worker) {
  options.source = job.source(std::move(options.source));
  // Folders also hold pictures and notes.
  const bool may_be_other =
      inputs.was_in_folder(job.index()) && loading::type_for_file_name(job.path()) != DocumentType::xml;
  options.needs_markup = may_be_other;
  std::unique_ptr<os::AtomicFile> file;
  const auto sink = [&](std::string_view bytes) {
    if (folder == nullptr) return job.write(bytes);
    if (!file) file = folder->create(inputs.output_name(job.index()));
    file->write(bytes);
  };
  const feed::Result result = feed::rewrite([&] { return job.input().read(); }, options, worker.mapper, sink);
  if (may_be_other && !result.writing.is_markup) return job.skip("it is not XML");
  const Exit exit = tell(job, result, worker);
  if (exit == Exit::done && file) folder->add(std::move(file));
  return exit;
}

void sum_up(const std::vector<Worker>& workers, const feed::Inputs& inputs) {
  const auto say_total = [&](Total Worker::* member, std::string_view fate) {
    Total total;
    for (const Worker& worker : workers) total.add((worker.*member).all, (worker.*member).first_file);
    if (total.all.count == 0) return;
    const std::string& path = inputs.paths()[total.first_file];
    say(fmt::format("{} {}; the first is {} at {}:{}:{}", counted(total.all.count, "character"), fate,
                    describe(total.all.character), path == "-" ? "standard input" : path, total.all.first.line,
                    total.all.first.column));
  };
  say_total(&Worker::mapped, "mapped");
  say_total(&Worker::escaped, "not mapped, and written as references");

  std::uint64_t refused = 0;
  for (const Worker& worker : workers) refused += worker.refused;
  if (refused > 0 && inputs.paths().size() > 1) {
    say(fmt::format("{} of {} not written", refused, counted(inputs.paths().size(), "file")));
  }
  if (std::ranges::any_of(workers, &Worker::met_unmapped)) {
    say("give such characters a replacement in a table (census --write-map, then --map), or use --unmapped escape");
  }
}

// With `inputs`, `output` is the folder that gets a file for each.
void refuse_to_replace_table(const std::string& table, const std::string& output, const feed::Inputs* inputs) {
  if (inputs == nullptr) return refuse_to_replace_input({table}, output);
  for (std::size_t index = 0; index < inputs->paths().size(); ++index) {
    const std::string path = (output + '/').append(inputs->output_name(index));
    if (os::status_of(path)) refuse_to_replace_input({table}, path);
  }
}

Exit run(FeedArguments arguments) {
  Batch& batch = arguments.batch;
  if (!extends_ascii(arguments.repertoire)) {
    throw UsageError(fmt::format("ASCII cannot be declared as {}; for all of Unicode use --repertoire utf-8",
                                 name(arguments.repertoire)));
  }
  std::optional<mapping::Table> table;
  if (!arguments.table.empty()) {
    table = read_table(arguments.table, arguments.repertoire);
    if (!table) return Exit::bad_data;
  }

  Exit trouble = Exit::done;
  const auto on_error = [&trouble](const os::Error& error) {
    say(error.what());
    trouble = Exit::trouble;
  };
  if (batch.paths.empty()) batch.paths = {"-"};
  const std::string folder_path = writes_folder(batch) ? std::exchange(batch.output, {}) : "";
  const feed::Inputs inputs(batch.paths, folder_path, on_error);
  std::optional<feed::OutputFolder> folder;
  if (!folder_path.empty()) {
    if (std::ranges::count(batch.paths, "-") > 0) throw UsageError("standard input has no name; give -o a file");
    if (const auto clash = batch.paths.size() > 1 ? inputs.find_clash() : std::nullopt) {
      throw UsageError(fmt::format("{} and {} would get the same name in {}; give the folder above them",
                                   inputs.paths()[clash->first], inputs.paths()[clash->second], folder_path));
    }
    folder.emplace(folder_path, batch.force ? os::HardLinks::split : os::HardLinks::refuse, on_error);
  }
  if (table)
    refuse_to_replace_table(arguments.table, folder_path.empty() ? batch.output : folder_path,
                            folder ? &inputs : nullptr);
  batch.paths = inputs.paths();
  if (batch.paths.empty()) return trouble;

  std::vector<Worker> workers;
  while (workers.size() < os::cores()) {
    workers.push_back({mapping::Mapper(arguments.repertoire, table ? &table->replacements() : nullptr)});
  }
  const Exit exit = run_batch(batch, [&](Job& job) {
    return write_one(job, arguments.options, inputs, folder ? &*folder : nullptr, workers[job.worker()]);
  });
  if (folder) folder->commit();
  sum_up(workers, inputs);
  return std::max(exit, trouble);
}

}  // namespace

void add_feed(Parser& root) {
  const auto arguments = std::make_shared<FeedArguments>();
  Parser command = root.command("feed", "Write XML in pure ASCII, with only the characters that a receiver takes",
                                "  charsift feed -o partner.xml news.xml\n"
                                "  charsift feed --map map.csv --unmapped escape -o outgoing/ archive/");
  command.positionals("PATH", "Files and folders; none or - is standard input", arguments->batch.paths);
  command.option("--map", "FILE", "The table from census --write-map, instead of the built-in mapping",
                 arguments->table);
  command.option(
      "--repertoire", "NAME", "The encoding whose characters the receiver takes (ISO-8859-1)",
      [&repertoire = arguments->repertoire](const std::string& typed) { repertoire = options::encoding(typed); });
  command.choice<feed::Unmapped>("--unmapped", "List what the mapping lacks (the default), or write references",
                                 arguments->options.unmapped,
                                 {{"fail", feed::Unmapped::fail}, {"escape", feed::Unmapped::escape}});
  command.option("-o,--output", "FILE|DIR", "Write here, each file wholly or not at all; a folder for several inputs",
                 arguments->batch.output);
  command.flag("--force", arguments->batch.force, "Replace a file even if it has hard links");
  add_source_options(command, arguments->options.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
