#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_only_header(const Page& page, Report& report) {
  if (!page.is_whole || page.declarations.size() != 1 || page.find(Source::header) == nullptr) return;
  if (page.has_computed_label || page.is_template()) return;
  report.add({page.outline.head_tag.empty() ? page.start() : page.outline.head_tag,
              "only the Content-Type header declares the encoding",
              page.is(DocumentType::xml) ? "add an XML declaration" : "add a meta element with a charset"});
}

inline constexpr Rule only_header{
    .name = "only-header",
    .w3c = "charset_no_in_doc",
    .severity = Severity::warning,
    .summary = "A page whose encoding only the HTTP header declares",
    .why = "The header is lost when the page is saved, or served from somewhere else.",
    .bad = {"<!doctype html><title>Café</title>", "page.html", "text/html; charset=utf-8"},
    .good = {"<!doctype html><meta charset=utf-8><title>Café</title>", "page.html", "text/html; charset=utf-8"},
    .check = check_only_header,
};

}  // namespace charsift::checking
