#include "report/rule_manual.hpp"

#include <fmt/format.h>

#include "jobs/check/rule.hpp"
#include "report/visible.hpp"

namespace charsift::report {
namespace {

std::string wrapped(std::string_view paragraph) {
  constexpr std::size_t width = 100;
  std::string lines;
  while (paragraph.size() > width) {
    const std::size_t cut = paragraph.rfind(' ', width);
    lines.append(paragraph.substr(0, cut)) += '\n';
    paragraph.remove_prefix(cut + 1);
  }
  return lines.append(paragraph) += "\n\n";
}

std::string example(std::string_view verdict, const checking::Example& example) {
  std::string text = fmt::format("{}, as `{}`", verdict, example.file_name);
  if (example.saved_as) text += fmt::format(" saved in {}", name(*example.saved_as));
  if (!example.content_type.empty()) text += fmt::format(" with `Content-Type: {}`", example.content_type);
  text += ":\n\n```\n";
  std::string_view rest = example.content;
  do {
    text += visible(take_until(rest, "\n")) + '\n';
  } while (take_prefix(rest, "\n"));
  return text + "```\n";
}

std::string section(const checking::Rule& rule) {
  const std::string w3c = rule.w3c.empty() ? "" : fmt::format("; the W3C's `{}`", rule.w3c);
  return fmt::format("## {}\n\n", rule.name) +
         wrapped(fmt::format("{} ({}{}). {}", rule.summary, name(rule.severity), w3c, rule.why)) +
         (rule.safe_fix.empty() ? "" : wrapped(fmt::format("With `--fix`: {}", rule.safe_fix))) +
         example("Bad", rule.bad) + '\n' + example("Good", rule.good);
}

}  // namespace

std::string explain_rule(std::string_view name) { return section(checking::find_rule(name)); }

std::string rule_manual() {
  std::string page =
      "# The rules of `charsift check`\n\n" +
      wrapped(
          "`charsift check --rules` prints this page, and `--explain RULE` one section. In the examples, "
          "`\\xE9` is one byte, `<U+FEFF>` an invisible character, and `[1 kB]` that much text.") +
      "| Rule | Severity | Safe fix | Finds |\n|---|---|---|---|\n";
  for (const checking::Rule& rule : checking::all_rules()) {
    page += fmt::format("| [{0}](#{0}) | {1} | {2} | {3} |\n", rule.name, name(rule.severity),
                        rule.safe_fix.empty() ? "" : "yes", rule.summary);
  }
  for (const checking::Rule& rule : checking::all_rules()) page += '\n' + section(rule);
  return page;
}

}  // namespace charsift::report
