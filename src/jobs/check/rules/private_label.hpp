#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_private_label(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    if (!starts_with_any_case(declaration.label, "x-")) continue;
    const std::string_view registered = declaration.encoding() ? mime_name(*declaration.encoding()) : "";
    report.add({declaration.where, says(declaration) + ", a private name",
                registered.empty() ? conversion_advice(page) : fmt::format("write \"{}\"", lowercase(registered))});
  }
}

inline constexpr Rule private_label{
    .name = "private-label",
    .severity = Severity::warning,
    .summary = "A label that starts with `x-`",
    .why = "Such a name is a private agreement that no registry defines, so only some programs know it.",
    .bad = {"<meta charset=x-sjis>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_private_label,
};

}  // namespace charsift::checking
