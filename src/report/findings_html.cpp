#include <algorithm>

#include "jobs/check/rule.hpp"
#include "report/findings.hpp"
#include "report/html_page.hpp"
#include "report/visible.hpp"

namespace charsift::report {
namespace {

constexpr std::string_view findings_page = R"html(
<p id="summary">{{summary}}.{{^complete}} <strong class="error">Some inputs could not be read or fixed.</strong>{{/complete}}
{{#any}}
<h2>By rule</h2>
<table class="sortable" id="rules">
<thead><tr><th>Severity<th>Rule<th class="number">Findings<th class="number">Files<th>Why it matters</thead>
<tbody>
{{#rules}}
<tr id="{{rule}}"><td class="{{severity}}" data-sort="{{rank}}">{{severity}}<td style="white-space: nowrap">{{rule}}
<td class="number">{{count}}<td class="number">{{files}}
<td>{{#why}}{{#code}}<code>{{text}}</code>{{/code}}{{^code}}{{text}}{{/code}}{{/why}}
{{/rules}}
</table>
<h2>Findings</h2>{{#left_out}}
<p class="warning">The {{left_out}} least severe and latest are left out of this page; the text and JSON reports have all.</p>{{/left_out}}
<table class="sortable" id="findings">
<thead><tr><th>Severity<th style="width: 25%">Place<th>Finding<th>Rule</thead>
<tbody>
{{#findings}}
<tr><td class="{{severity}}" data-sort="{{rank}}">{{severity}}<td><code>{{path}}:{{line}}:{{column}}</code>
<td>{{message}}{{#excerpt}}<pre>{{before}}<mark>{{fault}}</mark>{{after}}</pre>{{/excerpt}}
<div class="muted">Fix: {{advice}}{{#safe}} (<code>--fix</code> does this){{/safe}}</div>
<td style="white-space: nowrap"><a href="#{{rule}}">{{rule}}</a>
{{/findings}}
</table>
{{/any}}
)html";

Json row_of(std::string_view rule, Severity severity) {
  return {{"rule", rule}, {"severity", name(severity)}, {"rank", 2 - static_cast<int>(severity)}};
}

// A rule's reason has code between backticks.
Json spans_of(std::string_view markdown) {
  Json spans = Json::array();
  for (bool code = false; !markdown.empty(); code = take_prefix(markdown, "`") && !code) {
    spans.push_back({{"text", take_until(markdown, "`")}, {"code", code}});
  }
  return spans;
}

Json rule_rows(const FindingsReport& report) {
  Json rows = Json::array();
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info}) {
    for (const checking::Rule& rule : checking::all_rules()) {
      if (rule.severity != severity) continue;
      std::size_t count = 0, files = 0;
      for (const FileFindings& file : report.files) {
        const std::size_t in_file = std::ranges::count(file.findings, rule.name, &Finding::rule);
        count += in_file;
        files += in_file > 0 ? 1 : 0;
      }
      if (count == 0) continue;
      Json& row = rows.emplace_back(row_of(rule.name, severity));
      row["count"] = count;
      row["files"] = files;
      row["why"] = spans_of(rule.why);
    }
  }
  return rows;
}

Json finding_row(const std::string& path, const Finding& finding) {
  Json row = row_of(finding.rule, finding.severity);
  row["path"] = visible(path);
  row["line"] = finding.line;
  row["column"] = finding.column;
  row["message"] = visible(finding.message);
  row["advice"] = visible(finding.advice);
  row["safe"] = finding.replacement.has_value();
  if (const auto& [before, fault, after] = finding.excerpt; !before.empty() || !fault.empty() || !after.empty()) {
    row["excerpt"] = {{"before", visible(before)}, {"fault", visible(fault)}, {"after", visible(after)}};
  }
  return row;
}

}  // namespace

std::string findings_as_html(const FindingsReport& report) {
  std::string summary = report.summary();
  if (summary.starts_with('n')) summary[0] = 'N';
  Json data = {{"summary", summary}, {"complete", report.complete}, {"rules", rule_rows(report)}};
  data["any"] = !data["rules"].empty();
  Json& rows = data["findings"] = Json::array();
  report.visit_gravest(most_page_rows, [&](const FileFindings& file, const Finding& finding) {
    rows.push_back(finding_row(file.path, finding));
  });
  if (const std::size_t left_out = report.count_all() - rows.size(); left_out > 0) data["left_out"] = left_out;
  return html_page("Encoding check", findings_page, data);
}

}  // namespace charsift::report
