#pragma once

#include <string>
#include <string_view>

// What the rules say of themselves, as Markdown.
namespace charsift::report {

/// Throws `std::invalid_argument` for an unknown rule.
[[nodiscard]] std::string explain_rule(std::string_view name);

/// The page docs/rules.md.
[[nodiscard]] std::string rule_manual();

}  // namespace charsift::report
