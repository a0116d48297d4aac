#pragma once

#include "base/families.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_bom_under_utf16_label(const Page& page, Report& report) {
  if (page.decision.source != Source::bom || !is_utf16(page.encoding)) return;
  for (const Declaration& declaration : page.declarations) {
    if (!equals_any_case(declaration.label, "utf-16le") && !equals_any_case(declaration.label, "utf-16be")) continue;
    return report.add({page.mark(), says(declaration) + ", which allows no byte order mark",
                       "label it \"utf-16\", or convert it to UTF-8"});
  }
}

inline constexpr Rule bom_under_utf16_label{
    .name = "bom-under-utf16-label",
    .severity = Severity::error,
    .summary = "A byte order mark in a file labelled UTF-16LE or UTF-16BE",
    .why =
        "These labels say that there is no mark (RFC 2781). Programs other than browsers keep it, as a character of "
        "the text.",
    .bad = {"\xFF\xFE\x2D\x4E", "notes.txt", "text/plain; charset=utf-16le"},
    .good = {"中", "notes.txt", "text/plain; charset=utf-8"},
    .check = check_bom_under_utf16_label,
};

}  // namespace charsift::checking
