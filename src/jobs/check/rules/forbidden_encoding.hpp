#pragma once

#include "base/families.hpp"
#include "jobs/check/byte_evidence.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_forbidden_encoding(const Page& page, Report& report) {
  const auto add = [&](std::string_view where, Encoding encoding, std::string_view what) {
    report.add(
        {where,
         fmt::format("{} {}, which browsers must not support", what, is_ebcdic(encoding) ? "EBCDIC" : name(encoding)),
         conversion_advice(page, encoding)});
  };
  if (page.signature) return add(page.mark(), *page.signature, "the file is in");
  for (const Declaration& declaration : page.declarations) {
    const auto meant = declaration.encoding() ? std::nullopt : declaration.meant();
    if (meant && web_status(*meant) == WebStatus::forbidden)
      add(declaration.where, *meant, fmt::format("{} names", declaration.place()));
  }
  if (const std::string_view pair = first_cesu8_pair(page); !pair.empty())
    add(pair, Encoding::cesu_8, "this character is in");
}

inline constexpr Rule forbidden_encoding{
    .name = "forbidden-encoding",
    .severity = Severity::error,
    .summary = "UTF-7, UTF-32, CESU-8, BOCU-1, SCSU or EBCDIC, by its label or its bytes",
    .why = "HTML forbids browsers to support these encodings, so they read the file as something else.",
    .bad = {"<meta charset=utf-7>"},
    .good = {"<meta charset=utf-8>"},
    .check = check_forbidden_encoding,
};

}  // namespace charsift::checking
