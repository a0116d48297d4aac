#include "jobs/migrate/redirects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "charsift/percent.hpp"
#include "jobs/migrate/paths.hpp"

namespace charsift::migration {
namespace {

// The deepest first, because a folder's rule also matches what is in it.
std::vector<std::string_view> renamed_paths(const Site& site) {
  std::vector<std::string_view> paths;
  for (const auto& [bytes, legacy] : site.names) {
    if (legacy.utf8.empty()) continue;
    for (const std::uint32_t index : legacy.bearers) paths.emplace_back(site.entries[index].path);
  }
  std::ranges::sort(paths, {}, [](std::string_view path) { return std::pair(-std::ranges::count(path, '/'), path); });
  return paths;
}

// Both servers match the decoded path. Under which URL the tree is served is not known, so any start will do.
std::string pattern_for(std::string_view path) {
  std::string pattern = "^(.*)/";
  for (const char c : path) {
    const bool is_plain = is_alnum(c) || c == '/' || c == '_' || c == '-';
    pattern += is_plain ? std::string(1, c) : c == '.' ? "\\." : fmt::format("\\x{:02X}", static_cast<std::uint8_t>(c));
  }
  return pattern + "(/.*)?$";
}

std::string url_for(std::string_view path) {
  std::string url;
  for (const std::string_view part : split(path)) url += '/' + percent_encode(part, {.set = PercentSet::strict});
  return url;
}

}  // namespace

std::string apache_redirects(const Site& site) {
  std::string rules;
  for (const std::string_view path : renamed_paths(site)) {
    // Apache escapes the target itself.
    const std::string target = site.renamed(path);
    rules += fmt::format("  # {} is now {}\n  RedirectMatch 301 \"{}\" \"$1/{}$2\"\n", url_for(path), url_for(target),
                         pattern_for(path), target);
  }
  return rules.empty() ? rules : "<IfModule mod_alias.c>\n" + rules + "</IfModule>\n";
}

std::string nginx_redirects(const Site& site) {
  std::string rules;
  for (const std::string_view path : renamed_paths(site))
    rules += fmt::format("rewrite \"{}\" \"$1{}$2\" permanent;\n", pattern_for(path), url_for(site.renamed(path)));
  return rules;
}

}  // namespace charsift::migration
