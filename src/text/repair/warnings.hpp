#pragma once

#include <string>
#include <vector>

#include "charsift/repair.hpp"

// A report in words, the same for every front end.
namespace charsift::repair {

/// Such as "2 places, the first at offset 8, line 2".
[[nodiscard]] std::string describe(const Places& places);

/// What the user must know beyond the repairs themselves.
[[nodiscard]] std::vector<std::string> warnings(const RepairReport& report);

}  // namespace charsift::repair
