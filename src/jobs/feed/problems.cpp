#include "jobs/feed/problems.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/utf8.hpp"
#include "jobs/mapping/cells.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::feed {
namespace {

std::string named(char32_t character) {
  const std::string shown = mapping::character_cell(character);
  return fmt::format("{} {}{}", mapping::code_point_cell(character), unicode::character_name(character),
                     shown.empty() ? "" : " (" + shown + ')');
}

std::string word(std::string_view broken_rule, char32_t character, std::string_view detail) {
  if (broken_rule == rule::unmapped) return fmt::format("{} is not in {}, and is not mapped", named(character), detail);
  if (broken_rule == rule::no_reference)
    return fmt::format("{} stands {}, where no reference can; edit the source", named(character), detail);
  if (broken_rule == rule::unknown_entity)
    return fmt::format("the entity {} is not declared, and is not one of HTML's", detail);
  if (broken_rule == rule::not_well_formed) return fmt::format("not well-formed XML: {}", detail);
  if (is_surrogate(character))
    return mapping::code_point_cell(character) + " is half of a surrogate pair, which XML does not allow";
  if (!is_scalar_value(character)) return "the reference is above U+10FFFF, the last code point";
  return mapping::code_point_cell(character) + " is not allowed in XML; remove it, or map it in a table";
}

}  // namespace

void Problems::add(std::string_view broken_rule, char32_t character, std::string_view detail, Position position) {
  if (listed_.size() == most_listed) {
    ++unlisted_;
    return;
  }
  const std::uint64_t earlier =
      std::exchange(latest_lines_[{broken_rule, character, std::string(detail)}], position.line);
  if (earlier == position.line) return;
  if (earlier != 0 && listed_.size() >= most_repeats) {
    ++unlisted_;
  } else {
    listed_.push_back({.rule = broken_rule,
                       .line = position.line,
                       .column = position.column,
                       .message = word(broken_rule, character, detail)});
  }
}

}  // namespace charsift::feed
