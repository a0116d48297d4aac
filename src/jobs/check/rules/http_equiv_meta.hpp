#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_http_equiv_meta(const Page& page, Report& report) {
  const Declaration* meta = page.find(Source::meta);
  if (meta == nullptr || !meta->pragma || !page.is(DocumentType::html)) return;
  report.add({meta->whole, "the encoding is declared with http-equiv",
              fmt::format("<meta charset={}> is enough", label_of(*meta))});
}

inline constexpr Rule http_equiv_meta{
    .name = "http-equiv-meta",
    .w3c = "charset_pragma",
    .severity = Severity::info,
    .summary = "A declaration in the long form, with `http-equiv`",
    .why = "It works, but `<meta charset>` says the same and is harder to get wrong.",
    .bad = {"<meta http-equiv=content-type content='text/html; charset=utf-8'>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_http_equiv_meta,
};

}  // namespace charsift::checking
