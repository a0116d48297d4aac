#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_multiple_meta(const Page& page, Report& report) {
  const Declaration* first = page.find(Source::meta);
  if (first == nullptr || first == &page.declarations.back()) return;
  // A template may choose between its metas.
  if (page.is_template(page.offset_of(first[1].where))) return;
  for (const Declaration& declaration : page.declarations) {
    if (&declaration <= first) continue;
    Fault fault{declaration.whole, "an earlier meta element has declared the encoding already", "remove one of them"};
    // In XML, an end tag might be left behind.
    if (page.is(DocumentType::html) && equals_any_case(declaration.label, first->label) &&
        declaration.whole == first->whole)
      fault.safe_fix = "";
    report.add(std::move(fault));
  }
}

inline constexpr Rule multiple_meta{
    .name = "multiple-meta",
    .w3c = "charset_multiple_meta",
    .severity = Severity::error,
    .summary = "More than one meta declaration",
    .why = "HTML allows one. Only the first counts, so a change to another does nothing.",
    .safe_fix = "Removes an exact repeat from HTML.",
    .bad = {"<meta charset=utf-8><meta charset=utf-8>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_multiple_meta,
};

}  // namespace charsift::checking
