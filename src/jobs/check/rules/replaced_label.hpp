#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_replaced_label(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    if (declaration.encoding() != Encoding::replacement) continue;
    report.add({declaration.where, says(declaration) + ", for which browsers show only U+FFFD",
                conversion_advice(page, declaration.meant().value_or(Encoding::utf_8))});
  }
}

inline constexpr Rule replaced_label{
    .name = "replaced-label",
    .severity = Severity::error,
    .summary = "A label for which browsers show no text",
    .why =
        "ISO-2022-KR, ISO-2022-CN and HZ can hide markup from filters, so a browser turns the whole document into one "
        "U+FFFD.",
    .bad = {"<meta charset=iso-2022-kr>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_replaced_label,
};

}  // namespace charsift::checking
