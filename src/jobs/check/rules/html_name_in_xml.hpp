#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"
#include "text/escape/names.hpp"

namespace charsift::checking {

inline void check_html_name_in_xml(const Page& page, Report& report) {
  for (const BadReference& reference : page.bad_references) {
    if (reference.error != escaping::ReferenceError::unknown_name) continue;
    const escaping::HtmlName* known = escaping::find_html_name(reference.where.substr(1));
    if (known == nullptr) continue;
    std::string numeric = fmt::format("&#{};", static_cast<std::uint32_t>(known->first));
    if (known->second != 0) numeric += fmt::format("&#{};", static_cast<std::uint32_t>(known->second));
    report.add({reference.where, in_quotes(reference.where) + " is a name of HTML, which XML does not have",
                "write " + numeric, numeric});
  }
}

inline constexpr Rule html_name_in_xml{
    .name = "html-name-in-xml",
    .severity = Severity::error,
    .summary = "One of HTML's named references in XML that does not define it",
    .why = "XML has only `lt`, `gt`, `amp`, `quot` and `apos`. Parsers stop at any other, unless a DTD defines it.",
    .safe_fix = "Writes the number.",
    .bad = {"<title>caf&eacute;</title>", "feed.xml"},
    .good = {"<title>caf&#233;</title>", "feed.xml"},
    .check = check_html_name_in_xml,
};

}  // namespace charsift::checking
