#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "report/counted.hpp"
#include "report/findings.hpp"
#include "report/visible.hpp"
#include "text/unicode/width.hpp"

namespace charsift::report {
namespace {

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += unicode::column_width(take_code_point(text));
  return width;
}

std::string finding_as_text(const std::string& path, const Finding& finding, bool colour) {
  constexpr std::string_view severity_styles[] = {"1;36", "1;33", "1;31"};
  const std::string_view style = severity_styles[static_cast<std::size_t>(finding.severity)];
  const auto styled = [&](std::string_view code, const std::string& text) {
    return colour ? fmt::format("\x1B[{}m{}\x1B[0m", code, text) : text;
  };
  std::string text =
      fmt::format("{} {} {} [{}]\n", styled("1", fmt::format("{}:{}:{}:", path, finding.line, finding.column)),
                  styled(style, std::string(name(finding.severity)) + ':'), visible(finding.message), finding.rule);
  const std::string before = visible(finding.excerpt.before), fault = visible(finding.excerpt.fault);
  if (const std::string line = before + fault + visible(finding.excerpt.after); !line.empty()) {
    const std::string caret = '^' + std::string(std::max<std::size_t>(width_of(fault), 1) - 1, '~');
    text += fmt::format("  {}\n  {}{}\n", line, std::string(width_of(before), ' '), styled(style, caret));
  }
  return text + fmt::format("  fix: {}{}\n", visible(finding.advice), finding.replacement ? " (--fix does this)" : "");
}

}  // namespace

std::size_t FindingsReport::count(Severity severity) const {
  std::size_t sum = 0;
  for (const FileFindings& file : files) sum += std::ranges::count(file.findings, severity, &Finding::severity);
  return sum;
}

std::size_t FindingsReport::count_checked() const { return std::ranges::count(files, true, &FileFindings::checked); }

void FindingsReport::visit_gravest(std::size_t most,
                                   const std::function<void(const FileFindings&, const Finding&)>& visit) const {
  std::size_t room[3] = {};
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info})
    most -= room[static_cast<std::size_t>(severity)] = std::min(most, count(severity));
  for (const FileFindings& file : files) {
    for (const Finding& finding : file.findings) {
      std::size_t& left = room[static_cast<std::size_t>(finding.severity)];
      if (left == 0) continue;
      --left;
      visit(file, finding);
    }
  }
}

std::string FindingsReport::summary() const {
  std::string counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info}) {
    const std::size_t number = count(severity);
    if (number == 0) continue;
    counts += fmt::format("{}{} {}{}", counts.empty() ? "" : ", ", number, name(severity),
                          number == 1 || severity == Severity::info ? "" : "s");
  }
  const std::string checked = counted(count_checked(), "file");
  if (counts.empty()) return "nothing found in " + checked;
  const auto faulty = std::ranges::count_if(files, [](const FileFindings& file) { return !file.findings.empty(); });
  return fmt::format("{} in {} of {}", counts, faulty, checked);
}

std::string findings_as_text(const FindingsReport& report, bool colour) {
  std::string text;
  for (const FileFindings& file : report.files) {
    for (const Finding& finding : file.findings) text += finding_as_text(visible(file.path), finding, colour);
  }
  return text;
}

}  // namespace charsift::report
