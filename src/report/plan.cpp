#include "report/plan.hpp"

#include <fmt/format.h>

#include "jobs/migrate/text.hpp"
#include "report/html_page.hpp"
#include "report/json.hpp"

namespace charsift::report {
namespace {

using migration::Action;
using migration::FilePlan;

constexpr std::string_view plan_template = R"html(<p id="summary">{{summary}}</p>
<table class="sortable">
<thead><tr><th>File</th><th>Action</th><th>Encoding</th><th>Sample</th><th>Edits</th><th>To look at</th></tr></thead>
<tbody>
{{#files}}
<tr>
<td><code>{{path}}</code>{{#new_path}}<br>becomes <code>{{new_path}}</code>{{/new_path}}</td>
<td{{#doubtful}} class="error"{{/doubtful}}>{{action}}</td>
<td>{{#encoding}}{{encoding}}{{/encoding}}{{#evidence}}<div class="muted">{{evidence}}</div>{{/evidence}}</td>
<td dir="auto">{{#sample}}{{sample}}{{/sample}}</td>
<td>{{#edits}}<div>line {{line}}, {{kind}}: <del><code>{{old}}</code></del> <ins><code>{{new}}</code></ins></div>{{/edits}}</td>
<td>{{#reason}}<div>{{reason}}</div>{{/reason}}{{#name_problem}}<div class="error">not renamed: {{name_problem}}</div>{{/name_problem}}
{{#notes}}<div class="warning">line {{line}}: {{message}} [{{rule}}]</div>{{/notes}}</td>
</tr>
{{/files}}
</tbody>
</table>)html";

Json to_json(const FilePlan& plan) {
  const auto or_null = [](std::string_view text) { return text.empty() ? Json() : Json(text); };
  Json object = object_with_path(plan.path);
  object["action"] = name(plan.action);
  object["encoding"] = or_null(plan.encoding);
  object["confidence"] = plan.confidence;
  object["evidence"] = or_null(plan.evidence);
  object["sample"] = or_null(plan.sample);
  object["reason"] = or_null(plan.reason);
  object["new_path"] = or_null(plan.new_path);
  object["name_problem"] = or_null(plan.name_problem);
  object["edits"] = Json::array();
  for (const auto& [line, kind, before, after] : plan.changes)
    object["edits"].push_back({{"line", line}, {"kind", kind}, {"old", before}, {"new", after}});
  object["notes"] = Json::array();
  for (const Finding& note : plan.notes)
    object["notes"].push_back({{"line", note.line}, {"rule", note.rule}, {"message", note.message}});
  return object;
}

}  // namespace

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
      add(after.empty()    ? start + " removed"
          : before.empty() ? fmt::format("{} {}", start, trim(after))
                           : fmt::format("{} {} -> {}", start, before, after));
    }
  }
  for (const Finding& note : plan.notes)
    add(fmt::format("  {}:{}: {} [{}]", plan.path, note.line, note.message, note.rule));
  return lines;
}

std::string plan_json(const FilePlan& plan) { return json_line(to_json(plan)); }

std::string plan_page(std::string_view root, std::string_view summary, std::span<const FilePlan> plans) {
  Json files = Json::array();
  for (const FilePlan& plan : plans) {
    files.push_back(to_json(plan));
    files.back()["doubtful"] = plan.action == Action::doubtful;
  }
  return html_page(fmt::format("Migration of {} to UTF-8", root), plan_template,
                   {{"summary", summary}, {"files", std::move(files)}});
}

std::string describe(const migration::Summary& summary, bool planned) {
  return fmt::format("{} {}, {} {}, {} {}, {} unchanged, {} skipped, {} doubtful, {} note{}", summary.converted,
                     planned ? "to convert" : "converted", summary.edited, planned ? "to edit" : "edited",
                     summary.renamed, planned ? "to rename" : "renamed", summary.kept, summary.skipped,
                     summary.doubtful, summary.notes, summary.notes == 1 ? "" : "s");
}

}  // namespace charsift::report
