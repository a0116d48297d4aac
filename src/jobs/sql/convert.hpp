#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "charsift/encoding.hpp"
#include "jobs/sql/report.hpp"

// Turns a dump of MySQL, MariaDB, PostgreSQL or SQLite into right UTF-8.
namespace charsift::sql {

struct DumpOptions {
  /// What the legacy text is really in. It overrides the dump's label, and that of latin1 columns. It extends ASCII.
  std::optional<Encoding> from;
  /// Give converted TEXT columns the next larger type, as MySQL's CONVERT TO does.
  bool widen = false;
  /// How many bytes of rows are read before any of them is repaired, so that the first gain from the later ones.
  std::size_t batch_size = 1 << 20;
};

struct DumpStreams {
  std::function<std::size_t(std::span<char>)> read;  ///< Returns how many bytes came; 0 at the end.
  std::function<void(std::string_view)> write;
  std::function<void(const ValueChange&)> on_change;  ///< May be empty.
};

/// Holds one batch, or one row if that is longer. Where reads end never changes the result.
///
/// Throws `DumpError`. What has been written by then is followed by a line at which any database stops loading.
DumpReport convert_dump(const DumpOptions& options, const DumpStreams& streams);

}  // namespace charsift::sql
