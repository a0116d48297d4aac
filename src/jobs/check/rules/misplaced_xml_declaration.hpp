#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_misplaced_xml_declaration(const Page& page, Report& report) {
  if (!page.is(DocumentType::xml)) return;
  const std::string_view all = page.after(page.mark()), rest = trim_start(all);
  if (rest.size() == all.size() || !rest.starts_with("<?xml") || rest.size() < 6 || !is_space(rest[5])) return;
  report.add(
      {all.substr(0, all.size() - rest.size()), "white space comes before the XML declaration", "remove it", ""});
}

inline constexpr Rule misplaced_xml_declaration{
    .name = "misplaced-xml-declaration",
    .severity = Severity::error,
    .summary = "White space before an XML declaration",
    .why = "XML allows nothing there, so parsers refuse the whole document.",
    .safe_fix = "Removes the white space.",
    .bad = {"\n<?xml version='1.0' encoding='utf-8'?><feed/>", "feed.xml"},
    .good = {"<?xml version='1.0' encoding='utf-8'?><feed/>", "feed.xml"},
    .check = check_misplaced_xml_declaration,
};

}  // namespace charsift::checking
