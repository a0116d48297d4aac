#pragma once

#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"
#include "syntax/declarations.hpp"

namespace charsift::checking {

inline void check_missing_declaration(const Page& page, Report& report) {
  if (!page.is(DocumentType::html) || !page.is_whole || !page.declarations.empty()) return;
  if (page.has_computed_label || page.is_template()) return;
  const bool is_ascii = page.decision.ascii, is_utf8 = page.encoding == Encoding::utf_8 && page.malformed.empty();
  Fault fault{page.outline.head_tag.empty() ? page.start() : page.outline.head_tag,
              "nothing declares the page's encoding", "put <meta charset=\"utf-8\"> first in <head>"};
  if (!is_ascii && !is_utf8) {
    fault.message += fmt::format(", which looks like {}", name(page.encoding));
    fault.advice = guessed_conversion_advice(page);
  }
  // An ASCII page may belong to a legacy site, whose scripts and style sheets would inherit the new encoding.
  if (is_utf8 && !is_ascii && !page.outline.head_tag.empty() &&
      page.first_non_ascii().data() > page.outline.head_tag.data() &&
      page.offset_of(page.after(page.outline.head_tag)) < markup::prescan_limit - 32) {
    fault.safe_fix = std::string(page.outline.head_tag) + "<meta charset=\"utf-8\" />";
  }
  report.add(std::move(fault));
}

inline constexpr Rule missing_declaration{
    .name = "missing-declaration",
    .w3c = "charset_none",
    .severity = Severity::error,
    .summary = "An HTML page that declares no encoding",
    .why =
        "Each browser guesses for itself, by the reader's locale or by the bytes. Even a page of pure ASCII needs one, "
        "for its forms, scripts and style sheets. Fragments and templates are not blamed.",
    .safe_fix = "Adds the meta element to a page that is UTF-8 beyond ASCII.",
    .bad = {"<!doctype html><head><title>Café</title>"},
    .good = {"<!doctype html><head><meta charset=utf-8><title>Café</title>"},
    .check = check_missing_declaration,
};

}  // namespace charsift::checking
