#pragma once

#include "jobs/check/locator.hpp"
#include "jobs/check/rule.hpp"
#include "syntax/declarations.hpp"

namespace charsift::checking {

inline void check_late_meta_charset(const Page& page, Report& report) {
  const Declaration* meta = page.find(Source::meta);
  if (meta == nullptr || !page.is(DocumentType::html)) return;
  const std::uint64_t end = Locator(page).range_of(meta->whole).end;
  if (end <= markup::prescan_limit || page.is_template(page.offset_of(meta->whole))) return;
  report.add({meta->whole,
              fmt::format("the declaration ends at byte {}, past the first {}", end, markup::prescan_limit),
              "move it to the top of <head>"});
}

inline constexpr Rule late_meta_charset{
    .name = "late-meta-charset",
    .w3c = "charset_1024_limit",
    .severity = Severity::error,
    .summary = "A meta declaration that ends beyond the first 1,024 bytes",
    .why = "A browser may start with a guess, and then show garbled text or load the page twice.",
    .bad = {"<head><style>/* [1 kB] */</style><meta charset=utf-8>"},
    .good = {"<head><meta charset=utf-8><style>/* [1 kB] */</style>"},
    .check = check_late_meta_charset,
};

}  // namespace charsift::checking
