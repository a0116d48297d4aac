#include <algorithm>

#include "base/utf8.hpp"
#include "charsift/percent.hpp"
#include "jobs/check/rule.hpp"
#include "report/findings.hpp"
#include "report/json.hpp"

namespace charsift::report {
namespace {

std::string_view sarif_level(Severity severity) { return severity == Severity::info ? "note" : name(severity); }

Json sarif_text(std::string_view text) { return {{"text", text}}; }

// Braces mark placeholders in a SARIF message, and square brackets links.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return sarif_text(escaped);
}

std::string uri_of(std::string_view path) {
  if (path.find("://") != std::string_view::npos) return percent_encode(path, {.set = PercentSet::fragment});
  while (take_prefix(path, "./")) path = trim_start(path, "/");
  std::string uri = path.starts_with('/') ? "file://" : "";
  while (uri += percent_encode(take_until(path, "/")), take_prefix(path, "/")) uri += '/';
  return uri;
}

Json sarif_rule(const checking::Rule& rule) {
  Json described = {{"id", rule.name}};
  described["shortDescription"] = sarif_text(rule.summary);
  described["fullDescription"] = sarif_text(rule.why);
  described["help"] =
      sarif_text(std::string(rule.why) + " For examples: charsift check --explain " + std::string(rule.name));
  described["defaultConfiguration"]["level"] = sarif_level(rule.severity);
  return described;
}

Json sarif_result(const std::string& uri, const Finding& finding) {
  const Json artifact = {{"uri", uri}};
  const Json bytes = {{"byteOffset", finding.range.begin}, {"byteLength", finding.range.size()}};
  Json location = {{"artifactLocation", artifact}};
  location["region"] = {{"startLine", finding.line}, {"startColumn", finding.column}};
  location["region"]["endColumn"] =
      finding.column + (finding.excerpt.fault.size() - std::ranges::count_if(finding.excerpt.fault, is_utf8_trail));

  Json result = {{"ruleId", finding.rule}};
  result["ruleIndex"] = &checking::find_rule(finding.rule) - checking::all_rules().data();
  result["level"] = sarif_level(finding.severity);
  result["message"] = sarif_message(finding.message + "; " + finding.advice);
  result["locations"][0]["physicalLocation"] = std::move(location);
  if (finding.replacement) {
    Json& change = result["fixes"][0]["artifactChanges"][0];
    change["artifactLocation"] = artifact;
    change["replacements"][0]["deletedRegion"] = bytes;
    change["replacements"][0]["insertedContent"] = sarif_text(*finding.replacement);
  }
  return result;
}

}  // namespace

std::string findings_as_json_lines(const FindingsReport& report) {
  std::string lines;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) {
      const std::string_view w3c = checking::find_rule(finding.rule).w3c;
      Json object = object_with_path(file.path);
      object["rule"] = finding.rule;
      object["severity"] = name(finding.severity);
      object["line"] = finding.line;
      object["column"] = finding.column;
      object["offset"] = finding.range.begin;
      object["length"] = finding.range.size();
      object["message"] = finding.message;
      object["advice"] = finding.advice;
      object["replacement"] = finding.replacement ? Json(*finding.replacement) : Json();
      object["w3c"] = w3c.empty() ? Json() : Json(w3c);
      lines += json_line(object);
    }
  }
  return lines;
}

// https://docs.oasis-open.org/sarif/sarif/v2.1.0/sarif-v2.1.0.html
std::string findings_as_sarif(const FindingsReport& report, std::string_view version) {
  Json run;
  run["tool"]["driver"] = {{"name", "charsift"}, {"version", version}};
  for (const checking::Rule& rule : checking::all_rules()) run["tool"]["driver"]["rules"].push_back(sarif_rule(rule));
  run["invocations"][0]["executionSuccessful"] = report.complete;
  run["columnKind"] = "unicodeCodePoints";
  run["newlineSequences"] = Json::array({"\r\n", "\n", "\r"});
  Json& results = run["results"] = Json::array();
  report.visit_gravest(most_sarif_results, [&](const FileFindings& file, const Finding& finding) {
    results.push_back(sarif_result(uri_of(file.path), finding));
  });
  if (const std::size_t left_out = report.count_all() - results.size(); left_out > 0) {
    run["invocations"][0]["toolExecutionNotifications"][0] = {
        {"level", "warning"}, {"message", sarif_text(std::to_string(left_out) + " more findings are left out")}};
  }
  Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return json_line(log);
}

}  // namespace charsift::report
