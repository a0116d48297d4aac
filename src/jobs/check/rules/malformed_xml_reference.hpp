#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_malformed_xml_reference(const Page& page, Report& report) {
  using enum escaping::ReferenceError;

  if (!page.is(DocumentType::xml)) return;
  std::optional<bool> is_template;
  for (const BadReference& reference : page.bad_references) {
    const std::string spelling(reference.where);
    if (reference.error == upper_case_x) {
      report.add({reference.where, "XML needs a lower-case x in " + in_quotes(spelling), "write &#x",
                  "&#x" + spelling.substr(3)});
    } else if (reference.missing_semicolon) {
      report.add({reference.where, in_quotes(spelling) + " has no semicolon", "add it", spelling + ';'});
    } else if (reference.error == bare_ampersand) {
      // As in `{% if a && b %}`.
      if (!is_template) is_template = page.is_template();
      if (!*is_template)
        report.add(
            {reference.where, "this & starts no reference that ends in a semicolon", "write &amp; for the & itself"});
    }
  }
}

inline constexpr Rule malformed_xml_reference{
    .name = "malformed-xml-reference",
    .severity = Severity::error,
    .summary = "`&#X`, a missing semicolon or a bare `&` in XML",
    .why = "HTML forgives these, but an XML parser stops.",
    .safe_fix = "Lowers the `X`, and adds the semicolon to a number.",
    .bad = {"<title>caf&#XE9;</title>", "feed.xml"},
    .good = {"<title>caf&#xE9;</title>", "feed.xml"},
    .check = check_malformed_xml_reference,
};

}  // namespace charsift::checking
