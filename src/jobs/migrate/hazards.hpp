#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "charsift/finding.hpp"
#include "jobs/migrate/outline.hpp"

// Code that depends on the old encoding in a way that only its author can put right.
namespace charsift::migration {

/// Something at `offset` in a file's text that a person has to look at. The planner gives it its line.
inline Finding note_at(std::uint64_t offset, std::string_view rule, std::string message) {
  return {.rule = rule, .severity = Severity::warning, .range = {offset, offset}, .message = std::move(message)};
}

/// `text` is UTF-8, and was read from `encoding`.
[[nodiscard]] std::vector<Finding> find_hazards(std::string_view text, Kind kind, const Outline& outline,
                                                Encoding encoding);

/// Whether the code calls `iconv` or the like.
[[nodiscard]] bool calls_recoder(php::Tokens tokens);

/// The first of the hazards that are sure to break the file once it is converted, in words; empty if there is none.
[[nodiscard]] std::string find_breakage(std::string_view text, Kind kind, Encoding encoding);

}  // namespace charsift::migration
