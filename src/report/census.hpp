#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/census/census.hpp"

namespace charsift::report {

[[nodiscard]] std::string census_as_text(const census::Census& census);
[[nodiscard]] std::string census_as_csv(const census::Census& census);
/// One object for each character.
[[nodiscard]] std::string census_as_json(const census::Census& census);
[[nodiscard]] std::string census_as_html(const census::Census& census);

/// The wording that those share.
namespace census_words {

/// "path:line:column".
[[nodiscard]] std::string location(const census::Census& census, const census::Location& location);
[[nodiscard]] std::string suspicions(const census::Character& character);
[[nodiscard]] std::string summary(const census::Census& census);
/// With what could not be seen, or told from its normal form, as `<U+0301>`.
[[nodiscard]] std::string passage_text(const census::Passage& passage);
[[nodiscard]] std::string passage_repair(const census::Passage& passage);
/// By kind, and then the commonest first.
[[nodiscard]] std::vector<const census::Passage*> passages(const census::Census& census);

}  // namespace census_words
}  // namespace charsift::report
