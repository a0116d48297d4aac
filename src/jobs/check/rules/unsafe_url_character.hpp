#pragma once

#include "jobs/check/address.hpp"
#include "jobs/check/rule.hpp"
#include "jobs/check/wording.hpp"

namespace charsift::checking {

inline void check_unsafe_url_character(const Page& page, Report& report) {
  for (const std::string_view url : page.suspect_urls) {
    const std::size_t query = url.find_first_of("?#"), fragment = url.find('#');
    const std::size_t path = url.find("//") < url.find_first_of(".?#") ? url.find('/', url.find("//") + 2) : 0;
    // Escaping would hide that the address was wrapped over lines, and would break a template's expression.
    const bool is_doubtful = url.find("  ") != std::string_view::npos ||
                             url.find_first_of("\r\n[") != std::string_view::npos ||
                             (url.find('@') != std::string_view::npos && !starts_with_any_case(url, "mailto:"));
    for (std::size_t at = 0; at < url.size(); ++at) {
      const char c = url[at];
      if (!is_unsafe_in_url(c) || (at > query && (c == '^' || c == '|'))) continue;
      const std::string escape = '%' + hex_bytes(url.substr(at, 1));
      Fault fault{url.substr(at, 1),
                  fmt::format("an address holds {}", c == ' '              ? "a space"
                                                     : c > ' ' && c < 0x7F ? in_quotes(url.substr(at, 1))
                                                                           : "the control character " + code_point(c)),
                  c == '\\' && at < query ? "write /"
                  : c < ' '               ? "remove it"
                                          : "write " + escape};
      // Scripts often compare a fragment with an id as it is written.
      if (c == ' ' && at >= path && at < fragment && !is_doubtful) fault.safe_fix = escape;
      const bool needs_a_look = !fault.safe_fix;
      report.add(std::move(fault));
      if (needs_a_look) break;  // Whoever looks will see the rest.
    }
  }
}

inline constexpr Rule unsafe_url_character{
    .name = "unsafe-url-character",
    .severity = Severity::warning,
    .summary = "A space, control character, quote, angle bracket, backslash or the like in an address",
    .why =
        "Browsers mend such an address, but other programs cut or refuse it. Characters beyond ASCII are allowed, and "
        "so are `^` and `|` in a query or fragment.",
    .safe_fix = "Writes `%20` for a single space in the path or query, as a browser does.",
    .bad = {"<a href='price list.html'>"},
    .good = {"<a href='price%20list.html'>"},
    .check = check_unsafe_url_character,
};

}  // namespace charsift::checking
