#include "report/recognize.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "jobs/check/rule.hpp"

namespace charsift::report {

bool starts_as_report(std::string_view head) {
  const auto holds = [](std::string_view text, std::string_view part) { return text.find(part) != text.npos; };
  take_prefix(head, "\uFEFF");
  const std::string_view line = head.substr(0, head.find('\n'));
  if (line.starts_with("<!doctype html>")) {
    return holds(head, "content=\"default-src 'none';") &&
           (holds(head, "<title>Encoding check</title>") || holds(head, "<title>Census of characters</title>"));
  }
  const bool is_census = line.starts_with("{\"code_point\":") || line.starts_with("code_point,character,name,") ||
                         (line.starts_with("code ") && holds(line, " raw numeric ")) ||
                         line.starts_with("0 characters in ");
  const bool is_check = (line.starts_with("{\"path\":") && holds(line, ",\"rule\":")) ||
                        (line.starts_with("{\"$schema\":") && holds(line, "{\"name\":\"charsift\"")) ||
                        std::ranges::any_of(checking::all_rules(), [line](const checking::Rule& rule) {
                          return line.ends_with(fmt::format(" [{}]", rule.name));
                        });
  return head.empty() || is_census || is_check;
}

}  // namespace charsift::report
