#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_only_xml_declaration(const Page& page, Report& report) {
  if (!page.is(DocumentType::html) || page.declarations.size() != 1 || page.has_computed_label) return;
  const Declaration& only = page.declarations.front();
  if (only.source != Source::xml_declaration) return;
  report.add({only.where, "only the XML declaration names the encoding, but the page is HTML",
              fmt::format("put <meta charset={}> first in <head>", label_of(only))});
}

inline constexpr Rule only_xml_declaration{
    .name = "only-xml-declaration",
    .w3c = "charset_no_effective_charset",
    .severity = Severity::error,
    .summary = "HTML whose only declaration is an XML declaration",
    .why = "Not every browser or library looks there, so in effect the page declares nothing.",
    .bad = {"<?xml version='1.0' encoding='utf-8'?><title>Café</title>"},
    .good = {"<meta charset=utf-8><title>Café</title>"},
    .check = check_only_xml_declaration,
};

}  // namespace charsift::checking
