#include <algorithm>
#include <stdexcept>

#include "charsift/encoder.hpp"
#include "jobs/check/rule.hpp"
// Made by the build. It includes every header in rules/, so that they are compiled as one, and lists them.
#include "jobs/check/rule_list.inc"

namespace charsift::checking {
namespace {

constexpr Rule rules[] = {CHARSIFT_RULES};

}  // namespace

std::string Example::bytes() const {
  constexpr std::string_view filler = "[1 kB]";
  std::string expanded(content);
  if (const std::size_t at = content.find(filler); at != std::string_view::npos) {
    expanded.replace(at, filler.size(), 1024, '.');
  }
  return saved_as ? encode(std::string(utf8_mark) + expanded, *saved_as).text : expanded;
}

std::span<const Rule> all_rules() noexcept { return rules; }

const Rule& find_rule(std::string_view name) {
  std::string wanted = lowercase(name), near;
  for (const Rule& rule : rules) {
    if (!wanted.empty() && rule.w3c == wanted) return rule;
  }
  std::ranges::replace(wanted, '_', '-');
  for (const Rule& rule : rules) {
    if (rule.name == wanted) return rule;
    if (wanted.size() > 2 &&
        (rule.name.find(wanted) != std::string_view::npos || rule.name.starts_with(wanted.substr(0, 6)))) {
      near.append(near.empty() ? "" : ", ").append(rule.name);
    }
  }
  throw std::invalid_argument(
      fmt::format("unknown rule \"{}\"; {}", name,
                  near.empty() ? "charsift check --rules lists them all" : "did you mean " + near + "?"));
}

}  // namespace charsift::checking
