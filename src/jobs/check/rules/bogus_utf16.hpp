#pragma once

#include "base/families.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_bogus_utf16(const Page& page, Report& report) {
  if (is_utf16(page.encoding)) return;
  for (const Declaration& declaration : page.declarations) {
    if (declaration.source == Source::header || !declaration.encoding() || !is_utf16(*declaration.encoding())) continue;
    Fault fault{declaration.where, says(declaration) + ", but the file is not UTF-16", "name the real encoding"};
    if (page.encoding == Encoding::utf_8 && page.malformed.empty()) {
      fault.advice = "write \"utf-8\"";
      fault.safe_fix = "utf-8";
    }
    report.add(std::move(fault));
  }
}

inline constexpr Rule bogus_utf16{
    .name = "bogus-utf16",
    .w3c = "charset_bogus_utf16",
    .severity = Severity::error,
    .summary = "A declaration of UTF-16 inside a file that is not UTF-16",
    .why = "A label that can be read as ASCII is not in UTF-16. Browsers take it to mean UTF-8, and XML parsers stop.",
    .safe_fix = "Writes `utf-8` if the file is UTF-8.",
    .bad = {"<meta charset=utf-16>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_bogus_utf16,
};

}  // namespace charsift::checking
