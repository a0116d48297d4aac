#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_lost_character(const Page& page, Report& report) {
  constexpr std::string_view sign = "\uFFFD";
  // Code that decodes text has reason to hold it.
  if (page.is(DocumentType::script) || page.malformed_count > 0) return;
  const std::string_view text = page.text;
  for (std::size_t at = text.find(sign), end = 0; at != std::string_view::npos; at = text.find(sign, end)) {
    for (end = at; text.substr(end).starts_with(sign);) end += sign.size();
    const bool in_word =
        (at > 0 && is_alpha(text[at - 1])) || (end < text.size() && is_alpha(text[end])) || end - at > sign.size();
    if (in_word)
      report.add({text.substr(at, end - at), "U+FFFD stands where a character was lost",
                  "restore it with `charsift fix --original OLD` from an older copy, or with `charsift fix --guess`"});
  }
}

inline constexpr Rule lost_character{
    .name = "lost-character",
    .severity = Severity::warning,
    .summary = "U+FFFD inside a word",
    .why = "An earlier conversion could not read a letter, and saved the replacement character in its place.",
    .bad = {"<p>Caf\xEF\xBF\xBD noir"},
    .good = {"<p>Café noir"},
    .check = check_lost_character,
};

}  // namespace charsift::checking
