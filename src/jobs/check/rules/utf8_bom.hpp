#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_utf8_bom(const Page& page, Report& report) {
  if (!page.has_utf8_bom() || page.is(DocumentType::text) || page.is(DocumentType::json)) return;
  report.add({page.mark(), "the file starts with a UTF-8 byte order mark",
              "if the encoding is declared too, charsift bom strip removes it"});
}

inline constexpr Rule utf8_bom{
    .name = "utf8-bom",
    .w3c = "charset_bom_found",
    .severity = Severity::info,
    .summary = "A UTF-8 byte order mark on a page, style sheet or script",
    .why =
        "Browsers accept it, but it is invisible, overrides the header, and ends up inside the text when files are "
        "joined.",
    .bad = {"\xEF\xBB\xBF"
            "<meta charset=utf-8>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_utf8_bom,
};

}  // namespace charsift::checking
