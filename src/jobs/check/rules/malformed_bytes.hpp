#pragma once

#include <algorithm>

#include "base/quote.hpp"
#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/remedy.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_malformed_bytes(const Page& page, Report& report) {
  if (page.malformed.empty()) return;
  // If the whole file is in another encoding, one place says it all.
  const std::string remedy = misreading_remedy(page);
  const bool one_cause = !remedy.empty();
  const std::size_t shown = one_cause ? 1 : std::min(page.malformed.size(), page.options.most_per_rule);
  for (const auto& [where, bytes] : std::span(page.malformed).first(shown)) {
    report.add({where,
                fmt::format("{} {} not valid {}", bytes.size() == 1 ? "byte" : "bytes",
                            hex_bytes(bytes) + (bytes.size() == 1 ? " is" : " are"), name(page.encoding)),
                one_cause ? remedy : "type the character again"});
  }
  report.left_out += page.malformed_count - shown;
}

inline constexpr Rule malformed_bytes{
    .name = "malformed-bytes",
    .severity = Severity::error,
    .summary = "Bytes that are not valid in the encoding that the file is read in",
    .why = "Browsers show U+FFFD for them, and XML and JSON parsers stop.",
    .bad = {"<meta charset=utf-8><p>5 \xE2\x82</p>"},
    .good = {"<meta charset=utf-8><p>5 €</p>"},
    .check = check_malformed_bytes,
};

}  // namespace charsift::checking
