#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_control_reference(const Page& page, Report& report) {
  using enum escaping::ReferenceError;

  for (const BadReference& reference : page.bad_references) {
    // A carriage return has no other spelling, so serializers write it.
    if ((reference.error != control && reference.error != null) || reference.number == '\r') continue;
    Fault fault{
        reference.where,
        fmt::format("{} refers to the control character {}", in_quotes(reference.where), code_point(reference.number)),
        "remove it"};
    const char32_t meant = escaping::read_reference(reference.where, Context::text).first;
    if (reference.number != 0 && meant != reference.number) {
      fault.safe_fix = fmt::format("&#{};", static_cast<std::uint32_t>(meant));
      fault.advice = fmt::format("write {} for {}", *fault.safe_fix, in_quotes(unescape(*fault.safe_fix).text));
      if (page.is(DocumentType::xml)) fault.safe_fix.reset();
    }
    report.add(std::move(fault));
  }
}

inline constexpr Rule control_reference{
    .name = "control-reference",
    .w3c = "markup_control_escapes",
    .severity = Severity::error,
    .summary = "A reference to a control character, such as `&#150;`",
    .why =
        "Numbers are Unicode code points, and 128 to 159 are controls there. HTML parsers read them as windows-1252 "
        "instead, but XML parsers do not.",
    .safe_fix = "In HTML, writes the number of the character that browsers show.",
    .bad = {"<p>9&#150;5"},
    .good = {"<p>9&#8211;5"},
    .check = check_control_reference,
};

}  // namespace charsift::checking
