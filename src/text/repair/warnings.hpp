#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "charsift/repair.hpp"

// A report in words, the same for every front end.
namespace charsift::repair {

/// Such as "2 places, the first at offset 8, line 2".
[[nodiscard]] std::string describe(const Places& places);

struct Warning {
  std::string_view code;  ///< Stable; docs/fix.md lists them.
  std::string sentence;
};

/// Such as `"Yarýn" would be "Yarın"; the runner-up is …`.
[[nodiscard]] std::string explain(const RepairReport::Suspicion& suspicion);

/// What the user must know beyond the repairs themselves.
[[nodiscard]] std::vector<Warning> warnings(const RepairReport& report);

}  // namespace charsift::repair
