#pragma once

#include <optional>
#include <string>

#include "jobs/mapping/table.hpp"

namespace charsift::cli {

/// Reads a mapping table. If it is faulty, names each row on standard error and returns nothing.
[[nodiscard]] std::optional<mapping::Table> read_table(const std::string& path, Encoding repertoire);

}  // namespace charsift::cli
