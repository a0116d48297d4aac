#include "cli/table_file.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "os/file.hpp"

namespace charsift::cli {

std::optional<mapping::Table> read_table(const std::string& path, Encoding repertoire) {
  os::File file = os::File::open(path);
  mapping::Table table(repertoire, file.read_all(mapping::Table::max_size));
  for (const auto& [row, message] : table.faults()) {
    say(fmt::format("{}: {}{}", file.name(), row == 0 ? "" : fmt::format("row {}: ", row), message));
  }
  if (!table.faults().empty()) return std::nullopt;
  return table;
}

}  // namespace charsift::cli
