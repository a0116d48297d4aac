#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "cli/source_options.hpp"
#include "jobs/migrate/migration.hpp"
#include "os/process.hpp"
#include "report/plan.hpp"
#include "report/words/words.hpp"

namespace charsift::cli {
namespace {

enum class PlanFormat : std::uint8_t { text, json, html };

struct MigrateArguments {
  migration::Options options{.source = {.trust = Trust::bytes}};
  std::vector<std::string> folders;
  PlanFormat format = PlanFormat::text;
  bool apply = false, undo = false, json = false, verbose = false;
};

migration::Assumption parse_assumption(const std::string& typed) {
  const std::size_t equals = typed.rfind('=');
  if (equals == std::string::npos || equals == 0)
    throw UsageError(typed + ": give a pattern and an encoding, as in 'ru/*.inc=koi8-r'");
  return {typed.substr(0, equals), options::encoding(typed.substr(equals + 1))};
}

Exit conclude(const MigrateArguments& arguments, const migration::Summary& summary, bool needs_changes) {
  if (arguments.undo) {
    if (!summary.journal.empty())
      say(fmt::format("{} taken back; journal: {}", counted(summary.restored, "change"), summary.journal));
    if (summary.conflicts > 0)
      say("what was left as it is may now be mislabelled; put it right, or restore it and run --undo again");
    return summary.conflicts > 0 || summary.has_other_journal ? Exit::bad_data : Exit::done;
  }
  say(report::describe(summary, !arguments.apply));
  if (summary.doubtful > 0 && (arguments.json || arguments.format != PlanFormat::text))
    say("doubtful files are left alone; each has its root cause, and the command that settles it");
  if (!arguments.apply) say("this is only the plan; --apply carries it out");
  if (arguments.apply && needs_changes) say("the site may be garbled until you have seen to all that must change");
  if (arguments.apply && !summary.journal.empty()) say("--undo restores the originals from " + summary.journal);
  return summary.doubtful + summary.conflicts > 0 ? Exit::bad_data : Exit::done;
}

Exit run(MigrateArguments& arguments) {
  if (arguments.folders.size() != 1) throw UsageError("give one folder, the root of the site");
  if (arguments.apply && arguments.undo) throw UsageError("give --apply or --undo, not both");
  if (arguments.options.source.type) throw UsageError("--type does not apply to a whole site");
  arguments.options.root = arguments.folders.front();
  const PlanFormat format = arguments.json ? PlanFormat::json : arguments.format;

  // A closed pipe must not end the work without a word.
  if (arguments.apply || arguments.undo) os::report_closed_pipes();
  Output output;
  ProgressLine progress;
  std::vector<migration::FilePlan> plans;
  report::PlanSummary overview;
  bool needs_changes = false;
  // A list of files is of use only while it is short.
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> listed;
  const auto write_lines = [&](const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += printable(line) + '\n';
    output.write(text);
  };
  const migration::Observer observer{
      [&](const migration::FilePlan& plan) {
        if (output.is_terminal()) progress.clear();
        needs_changes |= std::ranges::count(plan.notes, Severity::error, &Finding::severity) > 0;
        if (format == PlanFormat::json) return output.write(report::json_line(report::plan_object(plan)));
        overview.add(plan);
        if (format == PlanFormat::text && arguments.verbose && (!arguments.apply || report::is_noteworthy(plan)))
          write_lines(report::plan_lines(plan));
        const bool is_routine = plan.action == migration::Action::keep || plan.action == migration::Action::skip;
        if (!is_routine && listed.size() <= most_listed) listed.push_back(report::plan_line(plan));
        if (format == PlanFormat::html) plans.push_back(plan);
      },
      [&](std::string_view step, std::size_t done, std::size_t total) {
        if (progress.due()) progress.show(fmt::format("{} {} of {}", step, done, total));
      },
      [&](const std::string& message) {
        progress.clear();
        say(message);
      },
      [&] {
        if (format != PlanFormat::text) return;
        progress.clear();
        if (!arguments.verbose && listed.size() <= most_listed) write_lines(listed);
        write_lines(overview.lines(arguments.verbose));
      }};

  const auto action = arguments.undo ? migration::undo : arguments.apply ? migration::apply : migration::plan;
  const migration::Summary summary = action(arguments.options, observer);
  progress.clear();
  if (format == PlanFormat::html && !arguments.undo)
    output.write(
        report::plan_page(arguments.options.root, report::describe(summary, !arguments.apply), overview, plans));
  return conclude(arguments, summary, needs_changes);
}

}  // namespace

void add_migrate(Parser& root) {
  const auto arguments = std::make_shared<MigrateArguments>();
  migration::Options& options = arguments->options;
  Parser command = root.command("migrate", "Move a whole site to UTF-8, with a plan first and a way back",
                                "  charsift migrate site/\n"
                                "  charsift migrate site/ --apply --rename --assume 'ru/*.inc=koi8-r'\n"
                                "  charsift migrate site/ --undo");
  command.positionals("DIR", "The root of the site", arguments->folders);
  command.flag("--apply", arguments->apply, "Carry out the plan, after finishing any interrupted run");
  command.flag("--undo", arguments->undo, "Restore the originals, except files that have been edited since");
  command.flag("--rename", options.rename, "Also turn legacy file names into UTF-8, with their links and redirects");
  command.flag("--unescape", options.unescape, "Write references such as &eacute; as their characters");
  command.flag("--keep-times", options.keep_times, "Leave the changed files their times of modification");
  command.option("--assume", "PATTERN=NAME", "Settle the encoding of the legacy files that match",
                 [&options](const std::string& typed) { options.contents.push_back(parse_assumption(typed)); });
  command.option("--assume-name", "PATTERN=NAME", "Settle the encoding of the legacy file names that match",
                 [&options](const std::string& typed) { options.names.push_back(parse_assumption(typed)); });
  command.option("--skip", "PATTERN", "Leave the files that match alone",
                 [&options](const std::string& pattern) { options.skipped.push_back(pattern); });
  command.flag("--force", options.force,
               "Also convert files with hard links, and those held back for the sake of others");
  command.option("--journal", "DIR", "Keep the originals here, and not in ~/.local/state/charsift", options.journal);
  command.choice<PlanFormat>("--format", "How to print the plan", arguments->format,
                             {{"text", PlanFormat::text}, {"json", PlanFormat::json}, {"html", PlanFormat::html}});
  command.flag("--json", arguments->json, "The same as --format json");
  command.flag("--verbose", arguments->verbose, "List every file, edit and note, and not only the summary");
  add_source_options(command, options.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
