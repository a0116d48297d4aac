#pragma once

#include "jobs/sql/report.hpp"
#include "jobs/sql/schema.hpp"

namespace charsift::sql {

/// Warns of a MySQL table's keys and rows that outgrow the server's limits once a character may take four bytes.
/// `is_recent_server` says that InnoDB's default row format is DYNAMIC, as it is since MySQL 5.7 and MariaDB 10.2.
void check_size_limits(const Table& table, bool is_recent_server, DumpReport& report);

/// For a comment at the start of a dump: whether it names such a server.
[[nodiscard]] bool names_recent_server(std::string_view comment);

}  // namespace charsift::sql
