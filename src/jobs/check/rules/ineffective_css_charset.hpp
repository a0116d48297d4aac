#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_ineffective_css_charset(const Page& page, Report& report) {
  const Declaration* effective = page.find(Source::css_charset);
  for (const auto& [rule, label] : page.outline.charset_rules) {
    if (effective != nullptr && rule.data() == effective->whole.data()) continue;
    const bool at_start = page.is(DocumentType::css) && rule.data() == page.start().data();
    if (at_start && page.has_computed_label) continue;
    // Bundlers leave these behind, and they do no harm while something else says the same.
    const bool agrees = encoding_for_label(label) == page.encoding;
    if (agrees && (!page.is(DocumentType::css) || page.deciding() != nullptr)) continue;
    Fault fault{rule, "this @charset is ignored, because it is not at the very start of a style sheet's file",
                page.is(DocumentType::css) ? "move it there, or remove it" : "remove it"};
    if (at_start) {
      fault.message = "this @charset is ignored, because only one exact spelling counts";
      fault.advice = fmt::format("write @charset {};", in_quotes(label));
      if (agrees && page.malformed.empty() && rule.ends_with(';'))
        fault.safe_fix = fmt::format("@charset \"{}\";", label);
    }
    report.add(std::move(fault));
  }
}

inline constexpr Rule ineffective_css_charset{
    .name = "ineffective-css-charset",
    .severity = Severity::warning,
    .summary = "An `@charset` that browsers ignore",
    .why = "It counts only as the very first bytes of a file, in lower case, with one space and double quotes.",
    .safe_fix = "Respells a rule at the start that names the encoding the file is read in.",
    .bad = {"@charset 'utf-8';", "site.css"},
    .good = {"@charset \"utf-8\";", "site.css"},
    .check = check_ineffective_css_charset,
};

}  // namespace charsift::checking
