#pragma once

#include "document/blocks/garble.hpp"
#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"
#include "text/repair/find.hpp"

namespace charsift::checking {

inline void check_mojibake(const Page& page, Report& report) {
  // Text that is only read in the wrong encoding is not damaged.
  if (page.signature || !misreading_remedy(page).empty()) return;
  for (const std::string_view where : page.garbled_references) {
    const auto found = article::judge_garble(page.text, where);
    if (!found) continue;
    report.add({where, fmt::format("{} looks like {}", in_quotes(where), found->story),
                fmt::format("write {} for the garbled text that starts here", in_quotes(found->edit.replacement))});
  }
  for (const auto& [edit, story, lossy] : repair::find_mojibake(page.text)) {
    if (report.leaves_out_next()) continue;
    const std::string_view where = page.text.substr(edit.range.begin, edit.range.size());
    report.add({where, fmt::format("{} looks like {}", in_quotes(where), story),
                lossy ? "restore the text from an older copy, since bytes were lost"
                      : fmt::format("write {}, as charsift fix does", in_quotes(edit.replacement))});
  }
}

inline constexpr Rule mojibake{
    .name = "mojibake",
    .severity = Severity::warning,
    .summary = "Text that was once read in the wrong encoding, and saved so",
    .why =
        "The bytes are valid, so no declaration can put it right. `charsift fix` repairs it; as that rests on a "
        "judgement of the text, `--fix` does not.",
    .bad = {"<p>CafÃ© crÃ¨me"},
    .good = {"<p>Café crème"},
    .check = check_mojibake,
};

}  // namespace charsift::checking
