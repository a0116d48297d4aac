#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/source_options.hpp"
#include "jobs/bom/marked_file.hpp"
#include "os/file_system.hpp"
#include "os/walk.hpp"
#include "report/json.hpp"

namespace charsift::cli {
namespace {

using bom::Mark;
using bom::MarkedFile;

struct BomArguments {
  Batch batch;
  SniffOptions source;
  bom::StripOptions strip;
  bool json = false;
};

using Work = Exit (*)(Job&, MarkedFile&, const BomArguments&);

MarkedFile::Sink output_of(Job& job) {
  return [&job](std::string_view bytes) { job.write(bytes); };
}

Exit pass_unchanged(Job& job, MarkedFile& file, std::string_view reason = {}) {
  if (!reason.empty()) job.say(fmt::format("left as it is: {}", reason));
  job.batch().in_place ? job.leave_unchanged() : file.copy(output_of(job));
  return Exit::done;
}

Exit finish(Job& job, const MarkedFile& file, const bom::MarkChanges& changes, std::string_view risk) {
  if (changes.malformed_at) {
    job.say(fmt::format("offset {}: not valid {}; convert the file to UTF-8 first", *changes.malformed_at,
                        name(file.encoding())));
    return Exit::bad_data;
  }
  if (const auto& first = changes.first_removed) {
    job.say(fmt::format("removed {}; the first at {}", counted(changes.removed, "byte order mark"),
                        describe(Place{first->offset, first->line})));
  }
  if (!risk.empty()) job.say(fmt::format("warning: {}", risk));
  return Exit::done;
}

Exit list(Job& job, MarkedFile& file, const BomArguments& arguments) {
  if (file.is_binary()) return Exit::done;
  const std::string_view encoding = name(byte_order_mark(file.encoding()).empty() ? Encoding::utf_8 : file.encoding());
  file.list([&](const Mark& mark) {
    if (!arguments.json) {
      const std::string what =
          mark.kind == Mark::Kind::misread ? "byte order mark (ï»¿)" : fmt::format("{} byte order mark", encoding);
      return job.write(fmt::format("{}:{}: {} {} at offset {}\n", printable(job.path()), mark.line, name(mark.kind),
                                   what, mark.offset));
    }
    report::Json object = report::object_with_path(job.path());
    object.update({{"kind", name(mark.kind)}, {"encoding", encoding}, {"offset", mark.offset}, {"line", mark.line}});
    job.write(report::json_line(object));
  });
  return Exit::done;
}

Exit strip(Job& job, MarkedFile& file, const BomArguments& arguments) {
  if (file.is_binary()) return pass_unchanged(job, file, "it is not text");
  if (file.needs_its_mark()) {
    job.say(fmt::format("the leading mark stays, because {} needs it; convert writes UTF-8 without one",
                        name(file.encoding())));
  }
  if (!file.may_strip(arguments.strip)) return pass_unchanged(job, file);
  return finish(job, file, file.strip(arguments.strip, output_of(job)), file.risk_of_stripping());
}

Exit add(Job& job, MarkedFile& file, const BomArguments& /*arguments*/) {
  if (file.has_leading_mark() || !job.starts_output()) return pass_unchanged(job, file);
  const std::string obstacle = file.is_binary() ? "it is not text" : file.obstacle_to_adding();
  if (!obstacle.empty()) return pass_unchanged(job, file, obstacle);
  return finish(job, file, file.add(output_of(job)), file.risk_of_adding());
}

Exit run(BomArguments arguments, Work work) {
  Batch& batch = arguments.batch;
  Exit walked = Exit::done;
  for (const std::string& path : batch.paths) {
    if (work != list && !batch.in_place && os::is_folder(path)) {
      throw UsageError(path + " is a folder; --in-place changes the files in it");
    }
  }
  if (!batch.paths.empty()) {
    batch.paths = os::list_files(batch.paths, [&](const os::Error& error) {
      say(error.what());
      walked = Exit::trouble;
    });
    if (batch.paths.empty()) return walked;
  }
  return std::max(walked, run_batch(batch, [&](Job& job) {
                    MarkedFile file(job.input(), job.source(arguments.source));
                    return work(job, file, arguments);
                  }));
}

}  // namespace

void add_bom(Parser& root) {
  const auto arguments = std::make_shared<BomArguments>();
  Parser bom = root.command("bom", "List, strip or add byte order marks",
                            "  charsift bom list site/\n  charsift bom strip --in-place site/");
  const auto subcommand = [&](const std::string& word, Work work, const std::string& summary,
                              const std::string& example) {
    Parser command = bom.command(word, summary, example);
    command.positionals("PATH", "Files and folders; none or - is standard input", arguments->batch.paths);
    if (work != list) {
      arguments->batch.add_output(command);
      arguments->batch.add_in_place(command);
    }
    command.flag("--all", arguments->strip.inner,
                 work == strip ? "Also remove marks inside the text" : "Has no effect here");
    if (work == strip)
      command.flag("--misread", arguments->strip.misread, "Also remove the ï»¿ that a misread mark leaves");
    if (work == list) add_json_options(command, arguments->json);
    add_source_options(command, arguments->source);
    command.on_run([arguments, work] { return run(*arguments, work); });
  };
  subcommand("list", list, "Show every leading, inner and misread mark", "  charsift bom list --json site/");
  subcommand("strip", strip, "Remove marks, except one that UTF-16 or UTF-32 needs",
             "  cat *.css | charsift bom strip --all");
  subcommand("add", add, "Add a mark to Unicode files that lack one", "  charsift bom add --in-place export.csv");
}

}  // namespace charsift::cli
