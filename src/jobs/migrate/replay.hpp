#pragma once

#include <string>

#include <cstdint>
#include "jobs/migrate/journal.hpp"
#include "jobs/migrate/migration.hpp"

namespace charsift::migration {

enum class Direction : std::uint8_t { forward, forward_keeping_times, back };

/// Brings the tree at `root` to the end, or to the start, of `run`, from wherever an earlier attempt stopped. This is
/// the only code that changes a site. It touches only what is exactly as the journal has it before or after; anything
/// else is a conflict, which is reported and counted in `summary`. Returns the number of changes.
std::size_t replay(RunFile& run, Direction direction, const std::string& root, const Observer& observer,
                   Summary& summary);

/// Removes the temporary files that a kill in the midst of `run` can have left.
void remove_leftovers(const RunFile& run, const std::string& root);

}  // namespace charsift::migration
