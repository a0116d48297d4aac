#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace charsift::sql {

/// MariaDB's counts as MySQL's.
enum class Dialect : std::uint8_t { mysql, postgresql, sqlite };

/// By the first sign that only one database's dumps have. Rows are not looked at: their text may quote any SQL.
[[nodiscard]] std::optional<Dialect> dialect_of(std::string_view start);

/// For a script that has no such sign: whether every backslash in it starts an escape that MySQL's dumps have.
[[nodiscard]] bool has_only_mysql_escapes(std::string_view start) noexcept;

}  // namespace charsift::sql
