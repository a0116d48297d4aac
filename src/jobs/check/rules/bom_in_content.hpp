#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_bom_in_content(const Page& page, Report& report) {
  // In code and data, it can be what a string is meant to hold.
  if (page.is(DocumentType::script) || page.is(DocumentType::json)) return;
  const std::string_view text = page.text;
  for (std::size_t at = text.find(utf8_mark, 1); at != std::string_view::npos; at = text.find(utf8_mark, at + 1)) {
    Fault fault{text.substr(at, utf8_mark.size()), "a byte order mark (U+FEFF) stands inside the text",
                "remove it, or write U+2060 if it is meant to join words"};
    const char before = text[at - 1];
    if (before == '\n' || before == '\r' || before == (page.is(DocumentType::css) ? '}' : '>') ||
        text.substr(0, at).ends_with(utf8_mark))
      fault.safe_fix = "";
    report.add(std::move(fault));
  }
}

inline constexpr Rule bom_in_content{
    .name = "bom-in-content",
    .w3c = "charset_bom_in_content",
    .severity = Severity::warning,
    .summary = "U+FEFF after the start",
    .why =
        "It is left over from joining or including files. It can add a blank line, end the head early, or break the "
        "CSS rule behind it.",
    .safe_fix = "Removes it at the start of a line, or behind a tag or CSS rule.",
    .bad = {"<p>One</p>\n\xEF\xBB\xBF"
            "<p>Two</p>"},
    .good = {"<p>One</p>\n<p>Two</p>"},
    .check = check_bom_in_content,
};

}  // namespace charsift::checking
