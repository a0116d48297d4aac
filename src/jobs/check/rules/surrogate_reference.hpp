#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_surrogate_reference(const Page& page, Report& report) {
  const auto& references = page.bad_references;
  for (std::size_t i = 0; i < references.size(); ++i) {
    const BadReference& first = references[i];
    if (first.error != escaping::ReferenceError::surrogate) continue;
    const bool is_pair = first.number < 0xDC00 && i + 1 < references.size() &&
                         in_range(references[i + 1].number, 0xDC00, 0xDFFF) &&
                         references[i + 1].where.data() == page.after(first.where).data();
    if (!is_pair) {
      report.add({first.where, in_quotes(first.where) + " refers to half of a surrogate pair",
                  "write the code point of the whole character"});
      continue;
    }
    const BadReference& second = references[++i];
    const std::string_view both = page.text.substr(page.offset_of(first.where), first.size + second.size);
    const std::string joined =
        fmt::format("&#x{:X};", static_cast<std::uint32_t>(join_surrogates(first.number, second.number)));
    report.add(
        {both, in_quotes(both) + " refers to a surrogate pair, which browsers do not join", "write " + joined, joined});
  }
}

inline constexpr Rule surrogate_reference{
    .name = "surrogate-reference",
    .w3c = "markup_surrogate_escapes",
    .severity = Severity::error,
    .summary = "A reference to a surrogate",
    .why = "Surrogates are halves of UTF-16, not characters. Browsers show U+FFFD for each, even for a pair.",
    .safe_fix = "Joins a pair into one reference.",
    .bad = {"<p>&#xD83C;&#xDF75;"},
    .good = {"<p>&#x1F375;"},
    .check = check_surrogate_reference,
};

}  // namespace charsift::checking
