#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_not_utf8(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    if (equals_any_case(declaration.label, "utf-8")) continue;
    // A feed may say that it is pure ASCII, which every parser reads.
    if (page.is(DocumentType::xml) && !page.is_whole && page.decision.ascii &&
        equals_any_case(declaration.label, "us-ascii"))
      continue;
    std::string advice = conversion_advice(page);
    if (declaration.meant() == Encoding::utf_8) advice = "write \"utf-8\"";
    return report.add({declaration.where, says(declaration) + ", not \"utf-8\"", advice});
  }
}

inline constexpr Rule not_utf8{
    .name = "not-utf8",
    .w3c = "charset_no_utf8",
    .severity = Severity::warning,
    .summary = "A declaration of another encoding than UTF-8",
    .why = "HTML requires UTF-8. Other encodings lack most characters, so forms and URLs garble them.",
    .bad = {"<meta charset=windows-1252>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_not_utf8,
};

}  // namespace charsift::checking
