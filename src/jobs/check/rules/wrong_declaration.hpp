#pragma once

#include "charsift/encoder.hpp"
#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

// To an XML parser, US-ASCII and ISO-8859-1 mean what they say, and not windows-1252.
inline void check_subset_in_xml(const Page& page, const Declaration& declaration, Report& report) {
  const auto meant = declaration.meant();
  if (!page.is(DocumentType::xml) || !meant || web_status(*meant) != WebStatus::subset) return;
  for (std::string_view where = page.first_non_ascii(); !where.empty();
       where = page.first_non_ascii(page.offset_of(page.after(where)))) {
    if (std::string_view rest = where; can_encode(*meant, take_code_point(rest))) continue;
    return report.add({where, fmt::format("{}, which does not have {}", says(declaration), in_quotes(where)),
                       conversion_advice(page)});
  }
}

inline void check_wrong_declaration(const Page& page, Report& report) {
  const Declaration* declaration = page.deciding();
  const bool by_default = page.decision.source == Source::fallback && page.encoding == Encoding::utf_8;
  if (declaration == nullptr && !by_default && page.decision.source != Source::user &&
      page.decision.source != Source::directive && page.decision.source != Source::link)
    return;
  const auto real = real_encoding(page);
  if (!real && declaration != nullptr) check_subset_in_xml(page, *declaration, report);
  if (!real) return;
  const std::string claim =
      declaration != nullptr ? says(*declaration) : fmt::format("the file is read as {}", name(page.encoding));
  const std::string_view where = first_misread(page);
  report.add({where.empty() ? page.start() : where,
              fmt::format("{}, but the bytes {} {}", claim, real == Encoding::utf_8 ? "are" : "look like", name(*real)),
              misreading_remedy(page)});
}

inline constexpr Rule wrong_declaration{
    .name = "wrong-declaration",
    .severity = Severity::error,
    .summary = "Bytes that are in another encoding than the one declared",
    .why =
        "Browsers believe the declaration, and show garbled text. XML, CSS and JSON that declare nothing are taken to "
        "be UTF-8.",
    .bad = {"<meta charset=windows-1252><p>Café crème"},
    .good = {"<meta charset=utf-8><p>Café crème"},
    .check = check_wrong_declaration,
};

}  // namespace charsift::checking
