#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_bom_conflict(const Page& page, Report& report) {
  if (!page.has_utf8_bom()) return;
  for (const Declaration& declaration : page.declarations) {
    if (equals_any_case(declaration.label, "utf-8")) continue;
    return report.add({declaration.where, says(declaration) + ", but the file starts with a UTF-8 byte order mark",
                       page.malformed.empty() ? "write \"utf-8\"" : "remove the mark, since the file is not UTF-8"});
  }
}

inline constexpr Rule bom_conflict{
    .name = "bom-conflict",
    .w3c = "charset_bom_diff_encoding",
    .severity = Severity::error,
    .summary = "A UTF-8 byte order mark and a declaration of something else",
    .why =
        "The mark wins in browsers, and the declaration in many other programs. Often an editor has converted the file "
        "and left the label.",
    .bad = {"\xEF\xBB\xBF"
            "<meta charset=windows-1252>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_bom_conflict,
};

}  // namespace charsift::checking
