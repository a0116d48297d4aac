#pragma once

#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_undeclared_legacy_text(const Page& page, Report& report) {
  if (page.decision.ascii || page.encoding == Encoding::utf_8 || page.signature || page.has_computed_label) return;
  if (page.decision.source != Source::detected && page.decision.source != Source::fallback) return;
  if (page.is_whole && !page.is_template()) return;  // It lacks a declaration, which is another rule's.
  const std::string_view where = first_misread(page);
  report.add({where.empty() ? page.start() : where,
              fmt::format("the file is not UTF-8; it looks like {}", name(page.encoding)),
              "convert it together with the pages that use it: charsift migrate"});
}

inline constexpr Rule undeclared_legacy_text{
    .name = "undeclared-legacy-text",
    .severity = Severity::warning,
    .summary = "A fragment, script or text file that is not UTF-8",
    .why = "Nothing in such a file can name its encoding. It is read as the page that uses it is, or by a guess.",
    .bad = {"alert('Caf\xE9 cr\xE8me');", "site.js"},
    .good = {"alert('Café crème');", "site.js"},
    .check = check_undeclared_legacy_text,
};

}  // namespace charsift::checking
