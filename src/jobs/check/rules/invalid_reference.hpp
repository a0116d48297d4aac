#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_invalid_reference(const Page& page, Report& report) {
  using enum escaping::ReferenceError;

  for (const BadReference& reference : page.bad_references) {
    const std::string spelling = in_quotes(reference.where);
    if (reference.error == no_digits) {
      // In `page?a=1&#top`, the address just has an empty parameter.
      if (!reference.in_url || page.is(DocumentType::xml))
        report.add({reference.where, spelling + " has no digits", "add the number, or write &amp; for the & itself"});
    } else if (reference.error == out_of_range) {
      report.add({reference.where, spelling + " is above U+10FFFF, the last code point", "correct the number"});
    } else if (reference.error == noncharacter) {
      report.add({reference.where, spelling + " refers to a noncharacter", "correct the number"});
    }
  }
}

inline constexpr Rule invalid_reference{
    .name = "invalid-reference",
    .severity = Severity::error,
    .summary = "A numeric reference that names no character",
    .why = "Without digits it stays as text. Above U+10FFFF it becomes U+FFFD. Noncharacters are not for interchange.",
    .bad = {"<p>&#x110000;"},
    .good = {"<p>&#x11000;"},
    .check = check_invalid_reference,
};

}  // namespace charsift::checking
