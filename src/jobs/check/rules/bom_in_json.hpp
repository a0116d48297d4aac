#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_bom_in_json(const Page& page, Report& report) {
  if (!page.is(DocumentType::json) || page.mark().empty()) return;
  report.add({page.mark(), "JSON starts with a byte order mark",
              page.has_utf8_bom() ? "remove it" : conversion_advice(page), ""});
}

inline constexpr Rule bom_in_json{
    .name = "bom-in-json",
    .severity = Severity::error,
    .summary = "A byte order mark in JSON",
    .why = "RFC 8259 forbids writing one, and many parsers refuse it.",
    .safe_fix = "Removes UTF-8's mark.",
    .bad = {"\xEF\xBB\xBF"
            "[1, 2]",
            "data.json"},
    .good = {"[1, 2]", "data.json"},
    .check = check_bom_in_json,
};

}  // namespace charsift::checking
