#pragma once

#include <algorithm>

#include "document/document_type.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::checking {

// Much that only looks like HTML is read by a program that drops the mark or needs it: ASP.NET, JSP, Razor, Vue,
// MSBuild.
inline bool may_be_included(const Page& page) {
  const SniffOptions& source = page.options.source;
  if (page.server_code != markup::ServerCode::none) return page.server_code != markup::ServerCode::percent;
  if (source.file_name.empty() || source.file_name == "-" || loading::stated_type(source)) return true;
  return loading::type_for_file_name(source.file_name) || lowercase(source.file_name).ends_with(".tpl");
}

inline void check_bom_in_include(const Page& page, Report& report) {
  if (!page.has_utf8_bom()) return;
  const bool is_php = page.server_code == markup::ServerCode::php || page.after(page.mark()).starts_with("<?php");
  const bool is_fragment =
      page.is(DocumentType::html) && !page.is_whole && !page.outline.root.empty() && may_be_included(page);
  if (!is_php && (!is_fragment || page.find(Source::meta) != nullptr)) return;
  Fault fault{page.mark(),
              is_php ? "PHP sends this byte order mark as output, before any header"
                     : "this byte order mark will land inside the page that includes the fragment",
              "remove it"};
  const bool overrides =
      std::ranges::any_of(page.declarations, [](const Declaration& one) { return one.encoding() != Encoding::utf_8; });
  // What looks like a fragment may also be served as a page, which then has nothing else to declare its encoding.
  const bool may_be_needed = !is_php && page.server_code == markup::ServerCode::none && !page.first_non_ascii().empty();
  if (!overrides && !may_be_needed && page.malformed.empty()) fault.safe_fix = "";
  report.add(std::move(fault));
}

inline constexpr Rule bom_in_include{
    .name = "bom-in-include",
    .severity = Severity::error,
    .summary = "A byte order mark in a PHP file or an include",
    .why =
        "The server copies it to the output. In PHP that sends the headers before the code can set them; from an "
        "include it lands inside the page.",
    .safe_fix =
        "Removes the mark, unless it overrides a declaration, or is all that declares a `.html` fragment beyond ASCII.",
    .bad = {"\xEF\xBB\xBF"
            "<?php session_start();",
            "index.php"},
    .good = {"<?php session_start();", "index.php"},
    .check = check_bom_in_include,
};

}  // namespace charsift::checking
