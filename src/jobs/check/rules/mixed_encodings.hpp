#pragma once

#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/remedy.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_mixed_encodings(const Page& page, Report& report) {
  if (const std::string_view where = first_utf8_in_legacy(page); !where.empty()) {
    return report.add({where, fmt::format("the file is partly {}, but here it is UTF-8", name(page.encoding)),
                       misreading_remedy(page)});
  }
  if (!has_legacy_in_utf8(page)) return;
  for (const auto& [where, bytes] : page.malformed) {
    // Anything longer is the start of a UTF-8 character that was cut, as is a lead byte at the very end.
    if (bytes.size() > 1 || page.after(where).empty()) continue;
    return report.add(
        {where, "the file is partly UTF-8, but here it is in a legacy encoding", misreading_remedy(page)});
  }
}

inline constexpr Rule mixed_encodings{
    .name = "mixed-encodings",
    .severity = Severity::error,
    .summary = "UTF-8 and a legacy encoding in one file",
    .why = "No declaration fits both parts. It comes from pasting, including or appending text without converting it.",
    .bad = {"<meta charset=utf-8><p>Café crème<p>Caf\xE9 noir"},
    .good = {"<meta charset=utf-8><p>Café crème<p>Café noir"},
    .check = check_mixed_encodings,
};

}  // namespace charsift::checking
