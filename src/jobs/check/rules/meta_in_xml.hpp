#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_meta_in_xml(const Page& page, Report& report) {
  const Declaration* meta = page.find(Source::meta);
  if (meta == nullptr || !page.is(DocumentType::xml)) return;
  report.add({meta->whole, "a meta element has no effect on the encoding of XML",
              "keep it only if the page is also served as HTML"});
}

inline constexpr Rule meta_in_xml{
    .name = "meta-in-xml",
    .w3c = "charset_meta_ineffective",
    .severity = Severity::info,
    .summary = "A meta declaration in a page that is read as XML",
    .why = "XML parsers ignore it. It helps only if the page is also served as HTML.",
    .bad = {"<html><meta charset='utf-8'/></html>", "page.xhtml"},
    .good = {"<?xml version='1.0' encoding='utf-8'?><html/>", "page.xhtml"},
    .check = check_meta_in_xml,
};

}  // namespace charsift::checking
