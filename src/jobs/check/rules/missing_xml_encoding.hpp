#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_missing_xml_encoding(const Page& page, Report& report) {
  if (!page.is(DocumentType::xml) || !page.is_whole || !page.declarations.empty()) return;
  if (page.has_computed_label || page.is_template()) return;
  report.add({page.start(), "nothing declares the page's encoding",
              R"(start it with <?xml version="1.0" encoding="utf-8"?>)"});
}

inline constexpr Rule missing_xml_encoding{
    .name = "missing-xml-encoding",
    .w3c = "charset_no_encoding_xml",
    .severity = Severity::warning,
    .summary = "An XHTML page that declares no encoding",
    .why =
        "XML parsers assume UTF-8, but editors and people may not, and the page has no encoding at all once it is "
        "served as HTML.",
    .bad = {"<html><title>Café</title></html>", "page.xhtml"},
    .good = {"<?xml version='1.0' encoding='utf-8'?><html><title>Café</title></html>", "page.xhtml"},
    .check = check_missing_xml_encoding,
};

}  // namespace charsift::checking
