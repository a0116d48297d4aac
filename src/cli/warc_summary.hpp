#pragma once

#include <string>

#include "jobs/warc/summary.hpp"

namespace charsift::cli {

/// Lines for standard error.
[[nodiscard]] std::string describe(const warc::Summary& summary);

/// One JSON object on one line.
[[nodiscard]] std::string summary_json(const warc::Summary& summary);

}  // namespace charsift::cli
