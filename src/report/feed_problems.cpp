#include "report/feed_problems.hpp"

#include <fmt/format.h>

#include "base/utf8.hpp"
#include "jobs/mapping/cells.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::report {
namespace {

std::string named(char32_t character) {
  const std::string shown = mapping::character_cell(character);
  return fmt::format("{} {}{}", mapping::code_point_cell(character), unicode::character_name(character),
                     shown.empty() ? "" : " (" + shown + ')');
}

}  // namespace

std::string describe(const feed::Problem& problem, Encoding repertoire) {
  using enum feed::Problem::Kind;
  const char32_t character = problem.character;
  switch (problem.kind) {
    case unmapped:
      return fmt::format("{} is not in {}, and is not mapped", named(character), name(repertoire));
    case illegal:
      if (is_surrogate(character))
        return mapping::code_point_cell(character) + " is half of a surrogate pair, which XML does not allow";
      if (!is_scalar_value(character)) return "the reference is above U+10FFFF, the last code point";
      return mapping::code_point_cell(character) + " is not allowed in XML; remove it, or map it in a table";
    case no_reference:
      return fmt::format("{} stands {}, where no reference can; edit the source", named(character), problem.detail);
    case unknown_entity:
      return fmt::format("the entity {} is not declared, and is not one of HTML's", problem.detail);
    default:
      return "not well-formed XML: " + problem.detail;
  }
}

}  // namespace charsift::report
