#pragma once

#include "base/hex.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::checking {

inline void check_broken_url_escape(const Page& page, Report& report) {
  for (const std::string_view value : page.suspect_urls) {
    // A fragment is never sent, and is also compared as it is written.
    const std::string_view url = value.substr(0, value.find('#'));
    for (std::size_t at = url.find('%'); at != std::string_view::npos; at = url.find('%', at + 1)) {
      if (starts_with_escape(url.substr(at))) continue;

      report.add({url.substr(at, 1), "a % in an address starts no escape",
                  url.substr(at).starts_with("%u") ? "escape the character's UTF-8 bytes: charsift url encode"
                                                   : "write %25 for the % itself"});
      break;
    }
  }
}

inline constexpr Rule broken_url_escape{
    .name = "broken-url-escape",
    .severity = Severity::warning,
    .summary = "A `%` in an address without two hexadecimal digits",
    .why = "Browsers send it as it is, and many servers answer with an error. `%u20AC` was never a standard.",
    .bad = {"<a href='sale-50%.html'>"},
    .good = {"<a href='sale-50%25.html'>"},
    .check = check_broken_url_escape,
};

}  // namespace charsift::checking
