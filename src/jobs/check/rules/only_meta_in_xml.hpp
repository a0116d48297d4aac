#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_only_meta_in_xml(const Page& page, Report& report) {
  if (!page.is(DocumentType::xml) || page.declarations.empty()) return;
  const Declaration& first = page.declarations.front();
  if (first.source != Source::meta || first.encoding() == Encoding::utf_8 || equals_any_case(first.label, "utf-16"))
    return;
  report.add({first.where, says(first) + ", but XML ignores it and is read as UTF-8",
              "name the encoding in an XML declaration"});
}

inline constexpr Rule only_meta_in_xml{
    .name = "only-meta-in-xml",
    .w3c = "charset_incorrect_use_meta",
    .severity = Severity::error,
    .summary = "XML whose legacy encoding is declared only in a meta element",
    .why = "XML parsers ignore the meta element and read UTF-8, so they stop at the first other byte.",
    .bad = {"<html><meta charset='koi8-r'/></html>", "page.xhtml"},
    .good = {"<?xml version='1.0' encoding='utf-8'?><html/>", "page.xhtml"},
    .check = check_only_meta_in_xml,
};

}  // namespace charsift::checking
