#pragma once

#include <algorithm>

#include "lint/rule.hpp"

namespace charsift::lint {

inline void check_bom_in_include(const Page& page, Report& report) {
  if (!page.has_utf8_bom()) return;
  const bool is_php = page.server_code == markup::ServerCode::php || page.after(page.mark()).starts_with("<?php");
  // ASP.NET and JSP take the mark as the encoding of the source, and drop it.
  const bool is_fragment = page.is(DocumentType::html) && !page.is_whole && !page.root.empty() &&
                           page.server_code != markup::ServerCode::percent;
  if (!is_php && (!is_fragment || page.find(Source::meta) != nullptr)) return;
  Fault fault{page.mark(),
              is_php ? "PHP sends this byte order mark as output, before any header"
                     : "this byte order mark will land inside the page that includes the fragment",
              "remove it"};
  const bool overrides =
      std::ranges::any_of(page.declarations, [](const Declaration& one) { return one.encoding() != Encoding::utf_8; });
  if (!overrides && page.malformed.empty()) fault.safe_fix = "";
  report.add(std::move(fault));
}

inline constexpr Rule bom_in_include{
    .name = "bom-in-include",
    .severity = Severity::error,
    .summary = "A byte order mark in a PHP file or an include",
    .why =
        "The server copies it to the output. In PHP that sends the headers before the code can set them; from an "
        "include it lands inside the page.",
    .safe_fix = "Removes the mark, unless it overrides a declaration.",
    .bad = {"\xEF\xBB\xBF"
            "<?php session_start();",
            "index.php"},
    .good = {"<?php session_start();", "index.php"},
    .check = check_bom_in_include,
};

}  // namespace charsift::lint
