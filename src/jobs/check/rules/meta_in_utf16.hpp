#pragma once

#include "base/families.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_meta_in_utf16(const Page& page, Report& report) {
  const Declaration* meta = page.find(Source::meta);
  if (meta == nullptr || !equals_any_case(meta->label, "utf-16") || !is_utf16(page.encoding)) return;
  if (page.outline.doctype.find_first_of("\"'") != std::string_view::npos) return;  // Older versions of HTML allow it.
  report.add({meta->whole, "a page in UTF-16 may not say so in a meta element", conversion_advice(page)});
}

inline constexpr Rule meta_in_utf16{
    .name = "meta-in-utf16",
    .w3c = "charset_utf16_meta",
    .severity = Severity::error,
    .summary = "A meta declaration of UTF-16 in an HTML5 page that is UTF-16",
    .why =
        "HTML allows only `utf-8` there. The byte order mark declares UTF-16, and the meta element can only be read "
        "once that is known.",
    .bad = {"<!doctype html><meta charset=utf-16>", "page.html", "", Encoding::utf_16le},
    .good = {"<!doctype html><meta charset=utf-8>"},
    .check = check_meta_in_utf16,
};

}  // namespace charsift::checking
