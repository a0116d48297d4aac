#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_utf16_byte_order_label(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    if (!equals_any_case(declaration.label, "utf-16le") && !equals_any_case(declaration.label, "utf-16be")) continue;
    report.add({declaration.where, says(declaration) + ", which names a byte order",
                "convert the file to UTF-8, or use \"utf-16\" and a byte order mark"});
  }
}

inline constexpr Rule utf16_byte_order_label{
    .name = "utf16-byte-order-label",
    .w3c = "charset_utf16lebe",
    .severity = Severity::error,
    .summary = "The label UTF-16LE or UTF-16BE",
    .why = "On the web, UTF-16 must start with a byte order mark, which these labels forbid.",
    .bad = {"\x2D\x4E", "notes.txt", "text/plain; charset=utf-16le"},
    .good = {"中", "notes.txt", "text/plain; charset=utf-8"},
    .check = check_utf16_byte_order_label,
};

}  // namespace charsift::checking
