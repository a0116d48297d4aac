#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_missing_semicolon(const Page& page, Report& report) {
  if (!page.is(DocumentType::html)) return;
  for (const BadReference& reference : page.bad_references) {
    if (!reference.missing_semicolon ||
        (reference.in_url && reference.spelling == escaping::Spelling::named && reference.first != '&'))
      continue;
    Fault fault{reference.where,
                fmt::format("{} has no semicolon, but is read as {}", in_quotes(reference.where),
                            in_quotes(unescape(reference.where).text)),
                "add the semicolon, or write &amp; for the & itself"};
    // In `&copy=1`, `&notify` or `a &&not`, no reference was meant.
    const bool doubled = page.text.substr(0, page.offset_of(reference.where)).ends_with('&');
    const std::string_view next = page.after(reference.where);
    const bool runs_on = !next.empty() && (is_alnum(next[0]) || next[0] == '=' || next[0] == '_' || next[0] == '-');
    if (reference.spelling != escaping::Spelling::named || (!doubled && !runs_on)) {
      fault.safe_fix = std::string(reference.where) + ';';
    }
    report.add(std::move(fault));
  }
}

inline constexpr Rule missing_semicolon{
    .name = "missing-semicolon",
    .severity = Severity::warning,
    .summary = "A reference without its semicolon",
    .why =
        "HTML reads only numbers and 106 old names that way, even as the start of a longer word: `&notit` shows as "
        "`¬it`.",
    .safe_fix = "Adds the semicolon, unless the name runs on into a word or follows `&&`.",
    .bad = {"<p>&copy 2024"},
    .good = {"<p>&copy; 2024"},
    .check = check_missing_semicolon,
};

}  // namespace charsift::checking
