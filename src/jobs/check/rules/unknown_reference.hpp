#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"
#include "text/escape/names.hpp"

namespace charsift::checking {

inline void check_unknown_reference(const Page& page, Report& report) {
  for (const BadReference& reference : page.bad_references) {
    if (reference.error != escaping::ReferenceError::unknown_name) continue;
    const std::string_view name = reference.where.substr(1);
    // Known names are another rule's, and in an address `;` can part parameters.
    if (escaping::find_html_name(name) != nullptr || (reference.in_url && page.is(DocumentType::html))) continue;
    const std::string lower = lowercase(name);
    report.add({reference.where, in_quotes(reference.where) + " is not a defined name",
                escaping::find_html_name(lower) != nullptr ? "write &" + lower
                                                           : "correct the name, or write &amp; for the & itself"});
  }
}

inline constexpr Rule unknown_reference{
    .name = "unknown-reference",
    .severity = Severity::error,
    .summary = "A named reference that is not defined",
    .why = "A browser shows it as it is written, and an XML parser stops. Names are case-sensitive.",
    .bad = {"<p>caf&eacut;"},
    .good = {"<p>caf&eacute;"},
    .check = check_unknown_reference,
};

}  // namespace charsift::checking
