#pragma once

#include <vector>

#include "base/edit.hpp"
#include "jobs/sql/charsets.hpp"
#include "jobs/sql/statement.hpp"

// The edits that make a statement name UTF-8. They never touch a string that is data.
namespace charsift::sql {

/// For the character sets, collations, encodings and locales that `statement` names.
[[nodiscard]] std::vector<Edit> relabel(const Statement& statement, Dialect dialect);

/// For MySQL's CREATE TABLE without a character set, which would take that of whatever database it is loaded into.
[[nodiscard]] std::optional<Edit> add_table_charset(const Statement& statement);

/// The character set that the word at `index` gives to the string behind it, as `_latin1` does; or null.
[[nodiscard]] const Charset* introducer_at(const Statement& statement, std::size_t index);

}  // namespace charsift::sql
