#include "report/plan.hpp"

#include <fmt/format.h>

#include "jobs/migrate/text.hpp"
#include "report/counted.hpp"

namespace charsift::report {
using migration::Action;
using migration::FilePlan;

Json plan_object(const FilePlan& plan) {
  Json object = object_with_path(plan.path);
  object["action"] = name(plan.action);
  object["encoding"] = text_or_null(plan.encoding);
  object["confidence"] = plan.confidence;
  object["evidence"] = text_or_null(plan.evidence);
  object["sample"] = text_or_null(plan.sample);
  object["reason"] = text_or_null(plan.reason);
  const auto& cause = plan.cause;
  object["cause"] = cause ? Json{{"path", cause->path},
                                 {"reason", cause->reason},
                                 {"advice", cause->advice},
                                 {"command", cause->command}}
                          : Json();
  object["new_path"] = text_or_null(plan.new_path);
  object["name_problem"] = text_or_null(plan.name_problem);
  object["edits"] = Json::array();
  for (const auto& [line, kind, before, after] : plan.changes)
    object["edits"].push_back({{"line", line}, {"kind", kind}, {"old", before}, {"new", after}});
  object["notes"] = Json::array();
  for (const Finding& note : plan.notes)
    object["notes"].push_back({{"line", note.line},
                               {"rule", note.rule},
                               {"message", note.message},
                               {"must_change", note.severity == Severity::error}});
  return object;
}

bool is_noteworthy(const FilePlan& plan) {
  const bool is_routine = plan.action == Action::keep || (plan.action == Action::skip && plan.reason == "it is a link");
  return !is_routine || !plan.notes.empty() || !plan.new_path.empty() || !plan.name_problem.empty();
}

std::vector<std::string> plan_lines(const FilePlan& plan) {
  std::vector<std::string> lines;
  const auto add = [&lines](std::string line) { lines.push_back(std::move(line)); };
  add(fmt::format("{}: {}{}{}{}", plan.path, name(plan.action),
                  plan.encoding.empty() ? "" : fmt::format(" ({})", plan.encoding), plan.reason.empty() ? "" : ": ",
                  plan.reason));
  if (!plan.evidence.empty()) add("  evidence: " + plan.evidence);
  if (!plan.sample.empty()) add("  sample: " + plan.sample);
  if (!plan.new_path.empty()) add("  new path: " + plan.new_path);
  if (!plan.name_problem.empty()) add("  not renamed: " + plan.name_problem);
  for (const auto& [line, kind, before, after] : plan.changes) {
    const std::string start = fmt::format("  line {}, {}:", line, kind);
    if (after.ends_with('\n')) {
      add(start);
      for (const std::string_view added : migration::split(trim(after), "\n"))
        add(fmt::format("    {}", trim_end(added)));
    } else {
      add(after.empty()    ? start + (kind == "bom-added" ? " EF BB BF" : " removed")
          : before.empty() ? fmt::format("{} {}", start, trim(after))
                           : fmt::format("{} {} -> {}", start, before, after));
    }
  }
  for (const Finding& note : plan.notes)
    add(fmt::format("  {}:{}: {} [{}]", plan.path, note.line, note.message, note.rule));
  return lines;
}

std::string plan_line(const FilePlan& plan) {
  return fmt::format("{}: {}{}{}{}", plan.path, name(plan.action),
                     plan.encoding.empty() ? "" : fmt::format(" ({})", plan.encoding), plan.sample.empty() ? "" : ": ",
                     plan.sample);
}

std::string describe(const migration::Summary& summary, bool planned) {
  return fmt::format("{} {}, {} {}, {} {}, {} unchanged, {} skipped, {} doubtful, {}", summary.converted,
                     planned ? "to convert" : "converted", summary.edited, planned ? "to edit" : "edited",
                     summary.renamed, planned ? "to rename" : "renamed", summary.kept, summary.skipped,
                     summary.doubtful, counted(summary.notes, "note"));
}

}  // namespace charsift::report
