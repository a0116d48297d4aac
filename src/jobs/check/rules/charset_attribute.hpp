#pragma once

#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_charset_attribute(const Page& page, Report& report) {
  for (const std::string_view attribute : page.charset_attributes) {
    report.add(
        {attribute, "a link has a charset attribute", "remove it, and let the linked file declare its own encoding"});
  }
}

inline constexpr Rule charset_attribute{
    .name = "charset-attribute",
    .w3c = "charset_charset_attr",
    .severity = Severity::error,
    .summary = "A `charset` attribute on `a` or `link`",
    .why = "It is obsolete. Browsers ignore it on `a`, and it goes stale when the other file is converted.",
    .bad = {"<a href=menu.html charset=utf-8>Menu</a>"},
    .good = {"<a href=menu.html>Menu</a>"},
    .check = check_charset_attribute,
};

}  // namespace charsift::checking
