#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/encoding.hpp"
#include "charsift/finding.hpp"
#include "jobs/migrate/outline.hpp"
#include "jobs/migrate/site.hpp"

// Code that depends on the old encoding in a way that only its author can put right.
namespace charsift::migration {

/// Something at `offset` in a file's text that a person has to look at, or with `is_needed` has to change for the site
/// to work. The planner gives it its line.
inline Finding note_at(std::uint64_t offset, std::string_view rule, std::string message, bool is_needed = false) {
  return {.rule = rule,
          .severity = is_needed ? Severity::error : Severity::warning,
          .range = {offset, offset},
          .message = std::move(message)};
}

/// `text` is UTF-8, and was read from `encoding`. A name of one of the encodings that `site` leaves must change.
[[nodiscard]] std::vector<Finding> find_hazards(const Site& site, std::string_view text, Kind kind, Platform platform,
                                                const Outline& outline, Encoding encoding);

/// The first of the hazards that are sure to break the file once it is converted, in words; empty if there is none.
[[nodiscard]] std::string find_breakage(std::string_view text, Kind kind, Platform platform, Encoding encoding);

}  // namespace charsift::migration
