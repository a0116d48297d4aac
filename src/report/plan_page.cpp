#include <fmt/format.h>

#include "jobs/migrate/paths.hpp"
#include "report/counted.hpp"
#include "report/html_page.hpp"
#include "report/plan.hpp"

namespace charsift::report {
namespace {

// A list or table shows its first rows, and a button adds more, so that a page of any size stays short.
constexpr std::string_view plan_template = R"html(<style>
h2 { margin: 1.4rem 0 .4rem } ul { margin: 0; padding-left: 1.2rem } li { margin: .3rem 0 }
pre { background: #8882; padding: .3rem .6rem; border-radius: 4px; user-select: all }
form { display: flex; flex-wrap: wrap; gap: .6rem; margin: .6rem 0 } input, select, .more { font: inherit; padding: .15rem .4rem }
input { flex: 1 1 14rem } select { max-width: 16rem } .more { margin: .5rem 0 }
summary { cursor: pointer } .group > summary { font-weight: 600; padding: .4rem 0 }
.scroll { overflow-x: auto } table { table-layout: fixed; min-width: 56rem } td { overflow-wrap: anywhere }
thead th { position: static } td details div { margin: .3rem 0 } bdi { overflow-wrap: anywhere }
</style>
<p id="summary">{{summary}}</p>
<ul class="paged" data-step="4">{{#conversions}}<li>{{count}} in <b>{{encoding}}</b>, such as <code>{{path}}</code>: <bdi>{{sample}}</bdi></li>{{/conversions}}</ul>
{{#has_changes}}<h2 class="error">Must change</h2>
<ul class="paged" data-step="6">{{#changes}}<li><code>{{place}}</code>: {{message}}{{#more}} <span class="muted">(and {{more}} more)</span>{{/more}}</li>{{/changes}}</ul>{{/has_changes}}
{{#has_causes}}<h2 class="warning">Left alone, by root cause</h2>
<ul class="paged" data-step="3">{{#causes}}<li><code>{{path}}</code>: {{reason}}.{{#sample}} <span class="muted">Sample: <bdi>{{sample}}</bdi></span>{{/sample}}
{{#held}}<div><a href="#files" data-cause="{{path}}">It holds back {{held}} more.</a></div>{{/held}}
{{#command}}<div class="muted">{{advice}}:</div><pre>{{command}}</pre>{{/command}}</li>{{/causes}}</ul>{{/has_causes}}
<h2 id="files">Files</h2>
<form onsubmit="return false"><input type="search" placeholder="Filter by name or text" aria-label="Filter by name or text">
<select name="folder" aria-label="Folder"><option value="">All folders</select>
<select name="encoding" aria-label="Encoding"><option value="">All encodings</select>
<select name="rules" aria-label="Note"><option value="">Any notes or none</select>
<select name="cause" aria-label="Root cause"><option value="">Any root cause or none</select></form>
{{#groups}}<details class="group"{{#open}} open{{/open}}><summary>{{title}} (<span>{{count}}</span>)</summary><div class="scroll">
<table class="sortable">
<thead><tr><th style="width:30%">File</th><th style="width:5rem">Action</th><th style="width:7rem">Encoding</th><th style="width:19%">Sample</th><th>Details</th></tr></thead>
<tbody class="paged" data-step="25">
{{#files}}<tr data-folder="{{folder}}" data-encoding="{{#encoding}}{{encoding}}{{/encoding}}" data-rules="{{rules}}" data-cause="{{#cause}}{{path}}{{/cause}}">
<td><code>{{path}}</code>{{#new_path}}<br>becomes <code>{{new_path}}</code>{{/new_path}}</td>
<td>{{action}}</td><td>{{#encoding}}{{encoding}}{{/encoding}}</td><td dir="auto">{{#sample}}{{sample}}{{/sample}}</td>
<td>{{#reason}}<div>{{reason}}</div>{{/reason}}{{#name_problem}}<div class="error">not renamed: {{name_problem}}</div>{{/name_problem}}
{{#details}}<details><summary class="muted">{{details}}</summary>{{#evidence}}<div class="muted">{{evidence}}</div>{{/evidence}}
{{#edits}}<div>line {{line}}, {{kind}}: <del><code>{{old}}</code></del> <ins><code>{{new}}</code></ins></div>{{/edits}}
{{#notes}}<div{{#must_change}} class="error"{{/must_change}}>line {{line}}: {{message}} [{{rule}}]</div>{{/notes}}</details>{{/details}}</td></tr>
{{/files}}</tbody>
</table></div>{{#left_out}}<p class="muted">{{left_out}} more are only in the plan that --json gives.</p>{{/left_out}}</details>
{{/groups}}
<script>
const form = document.forms[0], search = form.elements[0], menus = [...form.querySelectorAll("select")];
const valuesOf = (row, name) => name == "rules" ? row.dataset.rules.split(" ") : [row.dataset[name]];
const rows = [...document.querySelectorAll("tbody tr")];
for (const menu of menus) {
  const values = new Set(rows.flatMap(row => valuesOf(row, menu.name)));
  values.delete("");
  for (const value of [...values].sort()) menu.add(new Option(value));
  menu.hidden = values.size == 0;
}
const passes = row => !row.cells || (menus.every(menu => !menu.value || valuesOf(row, menu.name).includes(menu.value)) &&
                                     (!search.value || row.textContent.toLowerCase().includes(search.value.toLowerCase())));
const updates = Array.from(document.querySelectorAll(".paged"), list => {
  const group = list.closest(".group"), more = Object.assign(document.createElement("button"), {className: "more"});
  let limit = +list.dataset.step;
  const update = () => {
    let count = 0;
    for (const row of list.children) row.hidden = !passes(row) || ++count > limit;
    more.hidden = count <= limit;
    more.textContent = `Show more (${count - limit} left)`;
    if (!group) return;
    group.hidden = count == 0;
    group.querySelector("summary span").textContent = count;
    group.open ||= !!search.value || menus.some(menu => menu.value);
  };
  more.onclick = () => { limit *= 4; update(); };
  (list.closest(".scroll") ?? list).after(more);
  group?.querySelector("thead").addEventListener("click", update);
  return update;
});
(form.oninput = () => updates.forEach(update => update()))();
for (const link of document.querySelectorAll("a[data-cause]"))
  link.onclick = () => { form.reset(); form.elements.cause.value = link.dataset.cause; form.oninput(); };
</script>)html";

std::size_t group_of(const migration::FilePlan& plan) {
  using enum migration::Action;
  if (plan.action == doubtful) return !plan.cause || plan.cause->path == plan.path ? 2 : 3;
  return plan.action == convert ? 0 : plan.action == skip ? 4 : plan.action == keep ? 5 : 1;
}

Json page_row(const migration::FilePlan& plan) {
  Json row = plan_object(plan);
  // Two levels tell the parts of a site apart, and keep the menu short.
  const std::string_view folder = migration::folder_of(plan.path);
  row["folder"] = folder.substr(0, folder.find('/', std::min(folder.find('/'), folder.size()) + 1));
  std::string rules, details;
  for (const Finding& note : plan.notes) {
    if (rules.find(note.rule) == std::string::npos) rules.append(note.rule) += ' ';
  }
  const auto count = [&](std::size_t number, std::string_view noun) {
    if (number > 0) details += (details.empty() ? "" : ", ") + counted(number, noun);
  };
  count(plan.changes.size(), "edit");
  count(plan.notes.size(), "note");
  row["rules"] = rules;
  row["details"] = !details.empty() ? Json(details) : plan.evidence.empty() ? Json() : Json("evidence");
  return row;
}

}  // namespace

std::string plan_page(std::string_view root, std::string_view counts, const PlanSummary& summary,
                      std::span<const migration::FilePlan> plans) {
  const auto unless_empty = [](const auto& value) {
    return value == std::remove_cvref_t<decltype(value)>() ? Json() : Json(value);
  };
  Json data = {
      {"summary", counts}, {"has_changes", !summary.changes().empty()}, {"has_causes", !summary.causes().empty()}};
  for (const auto* one : summary.conversions())
    data["conversions"].push_back(
        {{"count", one->files}, {"encoding", one->encoding}, {"path", one->path}, {"sample", one->sample}});
  for (const auto* one : summary.changes())
    data["changes"].push_back(
        {{"place", one->place}, {"message", one->message}, {"more", unless_empty(one->count - 1)}});
  for (const auto* one : summary.causes()) {
    data["causes"].push_back({{"path", one->path},
                              {"reason", one->reason},
                              {"sample", unless_empty(one->sample)},
                              {"held", unless_empty(one->held)},
                              {"advice", one->advice},
                              {"command", unless_empty(one->command)}});
  }
  constexpr std::string_view titles[] = {"Converted",           "Edited",  "Left alone for their own sake",
                                         "Held back by others", "Skipped", "Unchanged"};
  for (std::size_t group = 0; group < std::size(titles); ++group) {
    Json files = Json::array();
    std::size_t count = 0;
    for (const migration::FilePlan& plan : plans) {
      if (group_of(plan) == group && ++count <= most_page_rows) files.push_back(page_row(plan));
    }
    if (!files.empty())
      data["groups"].push_back({{"title", titles[group]},
                                {"open", group <= 2},
                                {"count", files.size()},
                                {"left_out", unless_empty(count - files.size())},
                                {"files", std::move(files)}});
  }
  return html_page(fmt::format("Migration of {} to UTF-8", root), plan_template, data);
}

}  // namespace charsift::report
