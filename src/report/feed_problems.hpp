#pragma once

#include <string>

#include "charsift/encoding.hpp"
#include "jobs/feed/write_report.hpp"

namespace charsift::report {

/// What is wrong and what to do, without the place.
[[nodiscard]] std::string describe(const feed::Problem& problem, Encoding repertoire);

}  // namespace charsift::report
