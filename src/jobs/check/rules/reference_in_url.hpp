#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_reference_in_url(const Page& page, Report& report) {
  for (const BadReference& reference : page.bad_references) {
    if (!reference.in_url || !reference.missing_semicolon || reference.spelling != escaping::Spelling::named ||
        reference.first == '&')
      continue;
    report.add({reference.where,
                fmt::format("{} in this address is read as {}", in_quotes(reference.where),
                            in_quotes(unescape(reference.where).text)),
                "write &amp; for the &"});
  }
}

inline constexpr Rule reference_in_url{
    .name = "reference-in-url",
    .severity = Severity::error,
    .summary = "An `&` in an address that is read as a reference",
    .why =
        "The browser asks for another address than the one written: `?a=1&reg_id=2` becomes `?a=1®_id=2`. Before `=`, "
        "a letter or a digit, the name is left alone.",
    .bad = {"<a href='?a=1&reg_id=2'>"},
    .good = {"<a href='?a=1&amp;reg_id=2'>"},
    .check = check_reference_in_url,
};

}  // namespace charsift::checking
