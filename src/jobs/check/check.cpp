#include "charsift/check.hpp"

#include <algorithm>
#include <utility>

#include "base/edit.hpp"
#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "jobs/check/locator.hpp"
#include "jobs/check/remedy.hpp"
#include "jobs/check/rule.hpp"

namespace charsift {
namespace {

using checking::Page;
using checking::Rule;

std::vector<const Rule*> chosen_rules(const CheckOptions& options) {
  std::vector<const Rule*> chosen;
  chosen.reserve(checking::all_rules().size());
  for (const std::string& name : options.select) chosen.push_back(&checking::find_rule(name));
  if (options.select.empty()) {
    for (const Rule& rule : checking::all_rules()) chosen.push_back(&rule);
  }
  std::ranges::sort(chosen);
  chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
  for (const std::string& name : options.ignore) std::erase(chosen, &checking::find_rule(name));
  return chosen;
}

// A fix is text, and may only be written where the text and its bytes are the same.
bool can_write(const Page& page, const checking::Fault& fault, ByteRange range) {
  if (fault.where.data() == nullptr || page.bytes.substr(range.begin, range.size()) != fault.where) return false;
  if (page.encoding == Encoding::utf_8) return true;
  return extends_ascii(page.encoding) && !fault.where.empty() &&
         simd::ascii_prefix(*fault.safe_fix) == fault.safe_fix->size();
}

// Whether the fault lies in a declaration, or in the lack of one.
bool concerns_declaration(const Page& page, const checking::Fault& fault) {
  const char* where = fault.where.data();
  if (where == nullptr || where == page.outline.head_tag.data() ||
      (fault.where.empty() && where == page.start().data()))
    return true;
  return std::ranges::any_of(page.declarations, [where](const checking::Declaration& declaration) {
    return !declaration.whole.empty() && where >= declaration.whole.data() &&
           where < declaration.whole.data() + declaration.whole.size();
  });
}

}  // namespace

std::string_view name(Severity severity) noexcept {
  constexpr std::string_view names[] = {"info", "warning", "error"};
  return names[static_cast<std::size_t>(severity)];
}

Checked check(std::string_view bytes, const CheckOptions& options) {
  const std::vector<const Rule*> rules = chosen_rules(options);
  const Page page(bytes.empty() ? "" : bytes, options);
  if (page.decision.binary) return {.binary = true};

  std::vector<std::pair<const Rule*, checking::Fault>> faults;
  for (const Rule* rule : rules) {
    checking::Report report(std::max<std::size_t>(options.most_per_rule, 1));
    rule->check(page, report);
    if (report.left_out > 0) report.kept.back().message += fmt::format(" (and {} more)", report.left_out);
    for (checking::Fault& fault : report.kept) faults.emplace_back(rule, std::move(fault));
  }
  std::ranges::stable_sort(faults, {}, [&](const auto& entry) {
    const std::string_view where = entry.second.where;
    return std::pair(where.data() == nullptr ? 0 : 1 + page.offset_of(where), -static_cast<int>(entry.first->severity));
  });

  Checked checked;
  if (faults.empty()) return checked;
  checking::Locator locator(page);
  // While the page is misread, advice that takes its label for true would make the damage permanent.
  const std::string remedy = checking::declaration_remedy(page);
  for (auto& [rule, fault] : faults) {
    if (!remedy.empty() && concerns_declaration(page, fault)) fault.advice = remedy;
    Finding& finding = checked.findings.emplace_back(Finding{.rule = rule->name,
                                                             .severity = rule->severity,
                                                             .message = std::move(fault.message),
                                                             .advice = std::move(fault.advice)});
    locator.locate(fault.where, finding);
    if (fault.safe_fix && can_write(page, fault, finding.range)) finding.replacement = std::move(fault.safe_fix);
  }
  return checked;
}

Corrected apply_safe_fixes(std::string_view bytes, const CheckOptions& options) {
  // One fix can uncover another, as when `&#150` gets its semicolon. No chain of the rules' fixes is this long.
  constexpr int most_rounds = 8;
  CheckOptions unlimited = options;
  unlimited.most_per_rule = checking::most_faults;
  Corrected corrected{std::string(bytes)};
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Edit> edits;
    for (Finding& finding : check(corrected.bytes, unlimited).findings) {
      if (finding.replacement && (edits.empty() || finding.range.begin >= edits.back().range.end))
        edits.push_back({finding.range, std::move(*finding.replacement)});
    }
    if (edits.empty()) break;
    corrected = {apply_edits(corrected.bytes, edits), corrected.count + edits.size()};
  }
  return corrected;
}

}  // namespace charsift
