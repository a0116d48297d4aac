#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands.hpp"
#include "cli/document_job.hpp"
#include "cli/messages.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "cli/source_options.hpp"
#include "cli/warc_summary.hpp"
#include "cli/whole_number.hpp"
#include "jobs/warc/reader.hpp"
#include "os/file_system.hpp"
#include "os/process.hpp"
#include "os/walk.hpp"

namespace charsift::cli {
namespace {

struct WarcArguments {
  std::vector<std::string> paths;
  std::string output, summary;
  warc::Options options{.json_lines = true};
};

// `total` is 0 if it is not known.
std::string progress_so_far(std::uint64_t bytes, std::uint64_t total, std::uint64_t rows) {
  const std::string share = total > 0 ? fmt::format("{}%, ", std::min(bytes, total) * 100 / total) : "";
  return fmt::format("{}{} MB read, {}", share, bytes / 1'000'000, counted(rows, "row"));
}

/// The size of all inputs, or 0 if one is not a file. No output may replace one of them.
std::uint64_t examine_inputs(const std::vector<std::string>& paths, const WarcArguments& arguments) {
  std::uint64_t total = 0;
  bool is_known = true;
  for (const std::string& path : paths) {
    const auto input = path == "-" ? os::File::open(path).status() : os::target_status(path);
    is_known = is_known && input && input->type == os::NodeType::file;
    if (is_known) total += input->size;
    for (const std::string& written : {arguments.output, arguments.summary}) {
      if (os::is_same_file(input, os::target_status(written))) {
        throw UsageError(written + ": it is also an input, and the archive would be lost; write to another file");
      }
    }
  }
  return is_known ? total : 0;
}

warc::Input input_for(const std::string& path, const Output& output) {
  const auto open = [path, &output]() -> warc::ByteSource {
    const auto file = std::make_shared<os::File>(os::File::open(path));
    if (output.feeds(*file)) throw os::Error(file->name() + ": it is also the output");
    return [file](std::span<char> room) { return file->read_into(room); };
  };
  return {path, open};
}

Exit run(const WarcArguments& arguments) {
  if (arguments.summary != "-" && os::is_same_path(arguments.summary, arguments.output)) {
    throw UsageError("--summary " + arguments.summary + " is also the output; give the summary a file of its own");
  }
  Exit exit = Exit::done;
  const auto complain = [&exit](Exit status, std::string_view message) {
    exit = std::max(exit, status);
    say(message);
  };
  const auto paths = os::list_files(arguments.paths.empty() ? std::vector<std::string>{"-"} : arguments.paths,
                                    [&](const os::Error& error) { complain(Exit::trouble, error.what()); });
  const std::uint64_t total = examine_inputs(paths, arguments);
  Output output(arguments.output);
  std::optional<Output> summary_output;
  if (!arguments.summary.empty()) summary_output.emplace(arguments.summary);
  ProgressLine progress(!output.is_terminal());

  std::vector<warc::Input> inputs;
  inputs.reserve(paths.size());
  for (const std::string& path : paths) inputs.push_back(input_for(path, output));
  warc::Reader reader(std::move(inputs), arguments.options);
  warc::Summary summary;
  std::vector<std::uint64_t> problems(paths.size());
  while (const warc::Batch* batch = reader.next()) {
    output.write(batch->bytes.view());
    summary += batch->summary;
    if (!batch->problems.empty() || !batch->failure.empty()) progress.clear();
    const std::string name = paths[batch->file] == "-" ? "standard input" : paths[batch->file];
    for (const Finding& problem : batch->problems) {
      const std::uint64_t number = ++problems[batch->file];
      if (number <= warc::most_problems_shown)
        complain(Exit::bad_data, fmt::format("{}: offset {}: {}", name, problem.range.begin, problem.message));
      if (number == warc::most_problems_shown + 1) say(name + ": further problems are only counted");
    }
    if (!batch->failure.empty()) complain(Exit::trouble, batch->failure);
    if (progress.due()) progress.show(progress_so_far(reader.bytes_read(), total, summary.rows));
  }
  progress.clear();

  // One bad file must not cost the rows of all the others.
  output.commit_if(exit == Exit::done || summary.rows > 0);
  os::write_standard_error(describe(summary));
  if (summary_output) {
    summary_output->write(summary_json(summary));
    summary_output->commit_if(exit != Exit::trouble || summary.rows > 0);
  }
  return exit;
}

}  // namespace

void add_warc(Parser& root) {
  const auto arguments = std::make_shared<WarcArguments>();
  warc::Options& options = arguments->options;
  Parser command = root.command("warc", "Decode the pages of web archives (WARC, ARC) to JSON Lines",
                                "  charsift warc crawl.warc.gz | jq -r .encoding\n"
                                "  charsift warc --fix --summary summary.json -o pages.jsonl crawl/");
  command.positionals("FILE", "Archives or folders of them; none or - is standard input", arguments->paths);
  command.option("-o,--output", "FILE", "Write here; the file appears once all is read", arguments->output);
  command.option("--summary", "FILE", "Also write the summary here, as JSON", arguments->summary);
  command.option("--threads", "N", "How many to use (0: one for each core, up to 16)",
                 [&options](const std::string& typed) {
                   options.threads = parse_whole_number("--threads", typed, 0, warc::Options::most_threads);
                 });
  command.option("--max-size", "SIZE", "Cut each body at this size, and mark its row as truncated (16M)",
                 [&options](const std::string& typed) {
                   options.max_size = parse_size("--max-size", typed, warc::Options::largest_max_size >> 20);
                 });
  command.flag("--fix", options.text.fix, "Repair encoding damage in the text, as the command fix does");
  add_form_option(command, "--normalize", "Normalize the text", options.text.form);
  add_source_options(command, options.text.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
