#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_only_bom(const Page& page, Report& report) {
  if (!page.has_utf8_bom() || !page.is_whole || page.declarations.empty() ||
      page.declarations.back().source != Source::bom)
    return;
  if (page.has_computed_label || page.is_template()) return;
  report.add({page.mark(), "the page has a byte order mark, but no declaration that can be seen",
              page.is(DocumentType::xml) ? "add an XML declaration" : "put <meta charset=\"utf-8\"> first in <head>"});
}

inline constexpr Rule only_bom{
    .name = "only-bom",
    .w3c = "charset_no_visible_charset",
    .severity = Severity::warning,
    .summary = "A page with a UTF-8 byte order mark but no declaration in its text",
    .why = "No one can see the mark, and many editors drop it on saving.",
    .bad = {"\xEF\xBB\xBF"
            "<!doctype html><title>Café</title>"},
    .good = {"<!doctype html><meta charset=utf-8><title>Café</title>"},
    .check = check_only_bom,
};

}  // namespace charsift::checking
