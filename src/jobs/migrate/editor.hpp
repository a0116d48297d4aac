#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/edit.hpp"
#include "jobs/migrate/hazards.hpp"
#include "jobs/migrate/server.hpp"
#include "jobs/migrate/site.hpp"

namespace charsift::migration {

inline constexpr std::string_view override_advice =
    "the added rules need AllowOverride FileInfo in Apache; other servers need rules of their own";

struct PlannedEdit {
  Edit edit;
  std::string_view kind;
};

struct Draft {
  std::vector<PlannedEdit> edits;  ///< Sorted, and without overlap.
  std::vector<Finding> notes;
};

/// What has to change in `text`, which is the decoded `entry` without a byte order mark, and what cannot.
/// `appendix` is lines to add at its end.
[[nodiscard]] Draft draft_edits(const Site& site, const ServerLabels& server, const Entry& entry, std::string_view text,
                                std::string_view appendix);

}  // namespace charsift::migration
