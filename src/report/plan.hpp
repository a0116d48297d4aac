#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/migrate/migration.hpp"
#include "report/json.hpp"
#include "report/plan_summary.hpp"

// A migration's plan, file by file.
namespace charsift::report {

/// Whether there is more to say of a file than that it stays as it is.
[[nodiscard]] bool is_noteworthy(const migration::FilePlan& plan);

/// A few lines. Notes start with `path:line:`, which editors can follow.
[[nodiscard]] std::vector<std::string> plan_lines(const migration::FilePlan& plan);
/// The first of those lines, with the sample.
[[nodiscard]] std::string plan_line(const migration::FilePlan& plan);
[[nodiscard]] Json plan_object(const migration::FilePlan& plan);

/// A whole page. `counts` is as `describe` gives it.
[[nodiscard]] std::string plan_page(std::string_view root, std::string_view counts, const PlanSummary& summary,
                                    std::span<const migration::FilePlan> plans);

/// "3 converted, 1 edited, …", or with `planned` "3 to convert, …".
[[nodiscard]] std::string describe(const migration::Summary& summary, bool planned);

}  // namespace charsift::report
