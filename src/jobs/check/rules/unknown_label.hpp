#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_unknown_label(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    if (declaration.source == Source::bom || declaration.encoding()) continue;
    Fault fault{declaration.where, says(declaration) + ", which browsers do not know",
                "name the file's real encoding; charsift detect finds it"};
    const auto meant = declaration.meant() ? declaration.meant() : suggest_encoding(declaration.label);
    if (declaration.label.ends_with('/')) {
      fault.advice = "put the label in quotes: without them, the slash is part of it";
    } else if (meant && web_status(*meant) <= WebStatus::subset) {
      fault.advice = fmt::format("write \"{}\", if that is meant", lowercase(name(read_as(*meant))));
    } else if (declaration.meant()) {
      fault.advice = conversion_advice(page, meant);
    }
    if (declaration.meant() == Encoding::utf_8 && page.encoding == Encoding::utf_8 && page.malformed.empty() &&
        !declaration.label.ends_with('/')) {
      fault.safe_fix = "utf-8";
    }
    report.add(std::move(fault));
  }
}

inline constexpr Rule unknown_label{
    .name = "unknown-label",
    .w3c = "charset_unknown",
    .severity = Severity::error,
    .summary = "A label that the Encoding Standard does not have",
    .why = "Browsers know 228 labels and forgive no other spelling. They pass over an unknown one, and guess.",
    .safe_fix = "Corrects a misspelling of `utf-8` in a file that is UTF-8.",
    .bad = {"<meta charset=utf_8><p>Café"},
    .good = {"<meta charset=utf-8><p>Café"},
    .check = check_unknown_label,
};

}  // namespace charsift::checking
