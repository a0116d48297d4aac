#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_bom_before_shebang(const Page& page, Report& report) {
  if (page.mark().empty() || !page.after(page.mark()).starts_with("#!")) return;
  report.add({page.mark(), "a byte order mark hides the #! line",
              page.has_utf8_bom() ? "remove it" : conversion_advice(page), ""});
}

inline constexpr Rule bom_before_shebang{
    .name = "bom-before-shebang",
    .severity = Severity::error,
    .summary = "A byte order mark before `#!`",
    .why = "The system looks for `#!` in the first two bytes, so it does not find the interpreter.",
    .safe_fix = "Removes UTF-8's mark.",
    .bad = {"\xEF\xBB\xBF"
            "#!/bin/sh",
            "build.sh"},
    .good = {"#!/bin/sh", "build.sh"},
    .check = check_bom_before_shebang,
};

}  // namespace charsift::checking
