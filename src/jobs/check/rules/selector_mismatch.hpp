#pragma once

#include <map>
#include <set>

#include "charsift/normalize.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline std::set<std::string> all_selectors(const Page& page) {
  std::set<std::string> selectors;
  for (const Name& name : page.selectors) selectors.insert(name.selector);
  if (!page.options.load_style_sheet) return selectors;
  const CheckOptions options{.source = {.type = DocumentType::css, .link_charset = std::string(name(page.encoding))}};
  for (const std::string_view href : std::set(page.style_sheets.begin(), page.style_sheets.end())) {
    const auto bytes = page.options.load_style_sheet(unescape(href, Context::attribute).text);
    if (!bytes) continue;
    const Page sheet(*bytes, options);
    for (const Name& name : sheet.selectors) selectors.insert(name.selector);
  }
  return selectors;
}

inline void check_selector_mismatch(const Page& page, Report& report) {
  if (page.names.empty()) return;
  const std::set<std::string> selectors = all_selectors(page);
  std::map<std::string, std::string_view> by_normal_form;
  for (const std::string& selector : selectors) by_normal_form.emplace(normalize(selector, Form::nfc), selector);
  for (const auto& [selector, where] : page.names) {
    const auto twin = by_normal_form.find(normalize(selector, Form::nfc));
    if (twin == by_normal_form.end() || selectors.contains(selector)) continue;
    report.add({where,
                fmt::format("{} does not match the selector {}, which looks the same", spelt_out(selector),
                            spelt_out(twin->second)),
                "bring both files to NFC: charsift normalize --form nfc"});
  }
}

inline constexpr Rule selector_mismatch{
    .name = "selector-mismatch",
    .severity = Severity::error,
    .summary = "A class or id that matches its selector only after normalization",
    .why =
        "The two look the same, but the style is not applied. The page's own styles are compared, and those that it "
        "links to on disk.",
    .bad = {"<style>.cafe\\301 {}</style><p class=café>"},
    .good = {"<style>.caf\\E9 {}</style><p class=café>"},
    .check = check_selector_mismatch,
};

}  // namespace charsift::checking
