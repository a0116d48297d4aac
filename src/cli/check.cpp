#include "charsift/check.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <memory>

#include "cli/batch.hpp"
#include "cli/commands.hpp"
#include "cli/messages.hpp"
#include "cli/own_output.hpp"
#include "cli/source_options.hpp"
#include "cli/whole_number.hpp"
#include "document/document_type.hpp"
#include "jobs/check/files.hpp"
#include "jobs/check/inherited_charsets.hpp"
#include "jobs/check/rule.hpp"
#include "os/walk.hpp"
#include "report/findings.hpp"
#include "report/rule_manual.hpp"

namespace charsift::cli {
namespace {

enum class Format : std::uint8_t { text, json, sarif, html };

struct CheckArguments {
  Batch batch;
  CheckOptions options;
  Format format = Format::text;
  std::string output;
  std::optional<std::string> explain;
  bool json = false, fix = false, rules = false, no_git_ignore = false;
};

void add_rule_names(std::string_view list, std::vector<std::string>& names) {
  do {
    names.emplace_back(checking::find_rule(take_until(list = trim_start(list, ", "), ", ")).name);
  } while (!trim_start(list, ", ").empty());
}

void fix_file(Job& job, const CheckOptions& options, std::string& bytes) {
  Corrected corrected = apply_safe_fixes(bytes, options);
  if (corrected.count == 0) return;
  os::AtomicFile file(job.path(), job.batch().force ? os::HardLinks::split : os::HardLinks::refuse);
  file.write(corrected.bytes);
  job.input().close();
  file.commit();
  bytes = std::move(corrected.bytes);
  job.say("fixed " + counted(corrected.count, "fault"));
}

Exit check_one(Job& job, const CheckArguments& arguments, checking::InheritedCharsets& inherited,
               report::FileFindings& result) {
  CheckOptions options = arguments.options;
  options.source = job.source(options.source);
  if (job.path() != "-" && !net::is_url(job.path())) {
    options.load_style_sheet = [&](std::string_view href) { return checking::read_linked_file(job.path(), href); };
  }
  std::optional<std::string> bytes = checking::read_unless_binary(job.input(), options.source);
  if (bytes && options.source.link_charset.empty()) options.source.link_charset = inherited.of(job.path(), *bytes);
  Exit exit = Exit::done;
  try {
    if (bytes && arguments.fix) fix_file(job, options, *bytes);
  } catch (const os::Error& error) {
    job.say_lines(message_line(error.what()));
    exit = Exit::trouble;
  }
  Checked checked = bytes ? check(*bytes, options) : Checked{.binary = true};
  // Images are expected in a folder, but not as an argument or under the name of a page.
  if (checked.binary &&
      (std::ranges::count(arguments.batch.paths, job.path()) > 0 || loading::type_for_file_name(job.path()))) {
    job.say("skipped: it is not text");
  }
  result = {job.path(), std::move(checked.findings), !checked.binary};
  return exit;
}

report::FindingsReport check_all(const CheckArguments& arguments) {
  report::FindingsReport report;
  Batch batch = arguments.batch;
  if (batch.paths.empty()) batch.paths = {"-"};
  for (const std::string& path : batch.paths) {
    if (arguments.fix && (path == "-" || net::is_url(path))) throw UsageError("--fix needs files or folders");
  }
  if (!arguments.output.empty()) refuse_to_replace_input(batch.paths, arguments.output);
  const auto on_error = [&](const os::Error& error) {
    say(error.what());
    report.complete = false;
  };
  batch.paths =
      os::list_files(batch.paths, on_error, arguments.no_git_ignore ? os::GitIgnored::list : os::GitIgnored::skip);
  drop_own_output(batch.paths, arguments.output);
  if (batch.paths.empty()) return report;

  report.files.resize(batch.paths.size());
  checking::InheritedCharsets inherited(batch.paths, arguments.options.source);
  const Exit exit =
      run_batch(batch, [&](Job& job) { return check_one(job, arguments, inherited, report.files[job.index()]); });
  report.complete = report.complete && exit == Exit::done;
  return report;
}

std::string render(const report::FindingsReport& report, Format format, bool on_terminal) {
  switch (format) {
    case Format::json:
      return report::findings_as_json_lines(report);
    case Format::sarif:
      return report::findings_as_sarif(report, CHARSIFT_VERSION);
    case Format::html:
      return report::findings_as_html(report);
    default:
      return report::findings_as_text(report, on_terminal && std::getenv("NO_COLOR") == nullptr);
  }
}

Exit run(const CheckArguments& arguments) {
  Output output(arguments.output);
  if (arguments.rules || arguments.explain) {
    output.write(arguments.rules ? report::rule_manual() : report::explain_rule(*arguments.explain));
    output.commit();
    return Exit::done;
  }
  const report::FindingsReport report = check_all(arguments);
  output.write(render(report, arguments.json ? Format::json : arguments.format, output.is_terminal()));
  output.commit_if(report.complete);
  say(report.summary());
  if (arguments.format == Format::sarif && !arguments.json && report.count_all() > report::most_sarif_results) {
    say(
        fmt::format("warning: the SARIF report has only the {} gravest findings, which is all that GitHub takes; "
                    "--format json has all",
                    report::most_sarif_results));
  }
  if (!report.complete) return Exit::trouble;
  return report.count(Severity::error) + report.count(Severity::warning) > 0 ? Exit::bad_data : Exit::done;
}

}  // namespace

void add_check(Parser& root) {
  const auto arguments = std::make_shared<CheckArguments>();
  Parser command = root.command("check", "Find the encoding faults of files, whole sites and live pages",
                                "  charsift check public/\n"
                                "  charsift check --fix --ignore not-utf8 old-site/\n"
                                "  charsift check --format html -o report.html https://example.org/\n"
                                "  charsift check --explain late-meta-charset");
  command.positionals("PATH", "Files, folders and URLs; none or - is standard input", arguments->batch.paths);
  command.choice<Format>(
      "--format", "The kind of report (text)", arguments->format,
      {{"text", Format::text}, {"json", Format::json}, {"sarif", Format::sarif}, {"html", Format::html}});
  command.flag("--json", arguments->json, "The same as --format json: one object a finding");
  command.option("-o,--output", "FILE", "Write the report here", arguments->output);
  command.option("--select", "RULE,...", "Run only these rules",
                 [arguments](const std::string& list) { add_rule_names(list, arguments->options.select); });
  command.option("--ignore", "RULE,...", "Do not run these rules",
                 [arguments](const std::string& list) { add_rule_names(list, arguments->options.ignore); });
  command.option("--max-per-rule", "NUMBER", "The most findings of one rule in one file (50)",
                 [arguments](const std::string& typed) {
                   arguments->options.most_per_rule =
                       parse_whole_number("--max-per-rule", typed, 1, checking::most_faults);
                 });
  command.flag("--fix", arguments->fix, "Make the safe fixes in place, and report what is left");
  command.flag("--force", arguments->batch.force, "With --fix, replace a file even if it has hard links");
  command.flag("--no-git-ignore", arguments->no_git_ignore, "In folders, also check what git ignores");
  command.option("--explain", "RULE", "Show a rule's reason and examples",
                 [arguments](const std::string& name) { arguments->explain = name; });
  command.flag("--rules", arguments->rules, "Show all the rules");
  arguments->batch.add_urls(command);
  add_source_options(command, arguments->options.source);
  command.on_run([arguments] { return run(*arguments); });
}

}  // namespace charsift::cli
