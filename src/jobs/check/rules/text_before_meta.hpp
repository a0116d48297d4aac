#pragma once

#include "base/simd/scan.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_text_before_meta(const Page& page, Report& report) {
  const Declaration* meta = page.deciding();
  if (meta == nullptr || meta->source != Source::meta) return;
  const std::string_view before = page.text.substr(0, page.offset_of(meta->whole));
  if (simd::ascii_prefix(before) == before.size()) return;
  const std::string_view character = page.first_non_ascii();
  // Such as a comment in the code, which no browser sees.
  if (page.is_template(page.offset_of(character))) return;
  report.add({character, in_quotes(character) + " comes before the encoding is declared",
              "move the meta element to the top of <head>"});
}

inline constexpr Rule text_before_meta{
    .name = "text-before-meta",
    .severity = Severity::warning,
    .summary = "A character beyond ASCII before the meta declaration",
    .why = "A program that reads the page in one pass meets the character before it knows the encoding.",
    .bad = {"<title>Café</title><meta charset=utf-8>"},
    .good = {"<meta charset=utf-8><title>Café</title>"},
    .check = check_text_before_meta,
};

}  // namespace charsift::checking
