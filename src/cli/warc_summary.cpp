#include "cli/warc_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "cli/messages.hpp"
#include "report/json.hpp"

namespace charsift::cli {
namespace {

std::string with_share(std::uint64_t count, std::uint64_t whole) {
  if (whole == 0) return std::to_string(count);
  return fmt::format("{} ({:.1f}%)", count, 100.0 * static_cast<double>(count) / static_cast<double>(whole));
}

/// The commonest first, with their shares of `whole` unless that is 0.
template <typename Counts>
std::string list(const Counts& counts, std::uint64_t whole) {
  std::vector<std::pair<std::string_view, std::uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second; });
  std::string text;
  for (const auto& [name, count] : sorted) {
    if (count > 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, with_share(count, whole));
  }
  return text;
}

}  // namespace

std::string describe(const warc::Summary& summary) {
  std::string lines = message_line(fmt::format("{}: {}, {} skipped", counted(summary.records(), "record"),
                                               counted(summary.rows, "row"), summary.records() - summary.rows));
  const auto add = [&lines](std::string_view title, const std::string& text) {
    if (!text.empty()) lines += fmt::format("  {}: {}\n", title, text);
  };
  add("skipped", list(summary.skipped, 0));
  add("encodings", list(summary.encodings, summary.rows));
  add("sources", list(summary.sources, summary.rows));
  std::uint64_t untrue = 0;
  for (const auto& [names, count] : summary.false_declarations) untrue += count;
  if (summary.declared > 0) {
    add("false declarations", fmt::format("{} of {}{}{}", with_share(untrue, summary.declared), summary.declared,
                                          untrue > 0 ? ": " : "", list(summary.named_false_declarations(), 0)));
  }
  const warc::Summary::Counts marks = {{"truncated", summary.truncated},
                                       {"cut at --max-size", summary.oversized},
                                       {"with bytes replaced", summary.with_replacements},
                                       {"repaired", summary.repaired}};
  add("rows", list(marks, 0));
  return lines;
}

std::string summary_json(const warc::Summary& summary) {
  report::Json json;
  const auto add = [](report::Json& object, const auto& counts) {
    object = report::Json::object();
    for (const auto& [name, count] : counts) object[std::string(name)] = count;
  };
  add(json, summary.totals());
  add(json["skipped"], summary.skipped);
  add(json["encodings"], summary.encodings);
  add(json["sources"], summary.sources);
  add(json["false_declarations"], summary.named_false_declarations());
  return report::json_line(json);
}

}  // namespace charsift::cli
