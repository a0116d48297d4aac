#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_conflicting_declarations(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    const Declaration& first = page.declarations.front();
    if (equals_any_case(declaration.label, first.label)) continue;
    // A template may choose between its metas.
    if (first.source == Source::meta && page.is_template(page.offset_of(declaration.where))) return;
    const bool same = first.encoding() && first.encoding() == declaration.encoding();
    return report.add(
        {declaration.where, fmt::format("{}, but {}", says(declaration), says(first)),
         same ? "spell both alike"
              : fmt::format("make all name the real encoding; browsers now read {}", name(page.decision.encoding))});
  }
}

inline constexpr Rule conflicting_declarations{
    .name = "conflicting-declarations",
    .w3c = "charset_conflict",
    .severity = Severity::error,
    .summary = "Declarations that differ",
    .why =
        "The byte order mark beats the header, and the header beats the document. A copy that is saved or served "
        "elsewhere is then read in another way.",
    .bad = {"<meta charset=utf-8>", "page.html", "text/html; charset=windows-1252"},
    .good = {"<meta charset=utf-8>", "page.html", "text/html; charset=utf-8"},
    .check = check_conflicting_declarations,
};

}  // namespace charsift::checking
