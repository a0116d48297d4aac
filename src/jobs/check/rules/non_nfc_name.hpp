#pragma once

#include "charsift/normalize.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_non_nfc_name(const Page& page, Report& report) {
  for (const auto* names : {&page.names, &page.selectors}) {
    for (const auto& [selector, where] : *names) {
      if (is_normalized(selector, Form::nfc)) continue;
      report.add({where, fmt::format("{} is not in NFC", spelt_out(selector)),
                  fmt::format("write {} here, and in every style sheet, script and link that uses it",
                              spelt_out(normalize(selector, Form::nfc)))});
    }
  }
}

inline constexpr Rule non_nfc_name{
    .name = "non-nfc-name",
    .w3c = "latin_non_nfc",
    .severity = Severity::warning,
    .summary = "A class, id or selector that is not in Normalization Form C",
    .why =
        "Browsers compare names code point by code point. Keyboards give NFC, so the same name typed elsewhere will "
        "not match.",
    .bad = {"<p class=cafe\xCC\x81>"},
    .good = {"<p class=café>"},
    .check = check_non_nfc_name,
};

}  // namespace charsift::checking
