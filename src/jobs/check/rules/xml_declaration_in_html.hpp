#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_xml_declaration_in_html(const Page& page, Report& report) {
  const Declaration* declaration = page.find(Source::xml_declaration);
  if (declaration == nullptr || !page.is(DocumentType::html)) return;
  report.add({declaration->whole, "an XML declaration names an encoding, but the page is HTML",
              "remove it, and declare the encoding in a meta element"});
}

inline constexpr Rule xml_declaration_in_html{
    .name = "xml-declaration-in-html",
    .w3c = "charset_xml_decl_used",
    .severity = Severity::error,
    .summary = "An XML declaration that names an encoding, in HTML",
    .why = "HTML has no XML declaration. Browsers take it for a comment, and heed it at most as a last resort.",
    .bad = {"<?xml version='1.0' encoding='utf-8'?><meta charset=utf-8>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_xml_declaration_in_html,
};

}  // namespace charsift::checking
