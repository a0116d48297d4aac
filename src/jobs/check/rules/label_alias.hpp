#pragma once

#include "base/families.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_label_alias(const Page& page, Report& report) {
  for (const Declaration& declaration : page.declarations) {
    const auto encoding = declaration.encoding();
    if (!encoding || encoding == Encoding::replacement || equals_any_case(declaration.label, "utf-16")) continue;
    // XML parsers go by IANA's registry, in which ISO-8859-1 is not windows-1252.
    const bool for_parsers = page.is(DocumentType::xml) && !page.is_whole;
    const std::string_view registered = for_parsers ? mime_name(declaration.meant().value_or(*encoding)) : "";
    const std::string preferred = lowercase(registered.empty() ? name(*encoding) : registered);
    if (equals_any_case(declaration.label, preferred)) continue;
    if (for_parsers && equals_any_case(declaration.label, "gb2312")) continue;  // IANA's own name for a part of GBK.
    Fault fault{declaration.where, fmt::format("{}, an alias of {}", says(declaration), preferred),
                fmt::format("write \"{}\"", preferred)};
    // The header cannot be changed with it, and would then differ.
    const Declaration* header = page.find(Source::header);
    const bool follows_header = header != nullptr && equals_any_case(header->label, declaration.label);
    if (!follows_header && (encoding == Encoding::utf_8 || (!page.is(DocumentType::xml) && !is_utf16(*encoding))))
      fault.safe_fix = preferred;
    report.add(std::move(fault));
  }
}

inline constexpr Rule label_alias{
    .name = "label-alias",
    .w3c = "charset_legacy",
    .severity = Severity::warning,
    .summary = "A label that is not the encoding's preferred name",
    .why =
        "Aliases are kept for old pages, and other programs know fewer of them. Some mislead: to a browser, "
        "`iso-8859-1` and `ascii` mean windows-1252.",
    .safe_fix = "Writes the name that browsers read the label as. In XML, it does so only for UTF-8.",
    .bad = {"<meta charset=utf8>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_label_alias,
};

}  // namespace charsift::checking
