#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jobs/sql/input.hpp"
#include "jobs/sql/report.hpp"
#include "jobs/sql/schema.hpp"

namespace charsift::sql {

/// Finds rows that a unique key told apart, and no longer does after the repair or under the new collation.
///
/// It keeps hashes, of one table at a time and up to a limit. Where keys may follow the rows, each column of text is
/// watched as if it were one.
class UniqueKeys {
 public:
  UniqueKeys(Dialect dialect, Input& input) noexcept : dialect_(dialect), input_(input) {}

  /// Takes the values of a row in order: all of columns that are `is_in_unique_key`, but for NULL, and of other columns
  /// those with more than ASCII. `before` is in any encoding, and `after` in UTF-8.
  void add(const Column& column, std::string_view before, std::string_view after, bool is_repaired, std::size_t offset);
  /// For a row that has a column in a unique key.
  void end_row(std::size_t offset);

  /// Once all rows have passed.
  void warn(const Table& table, DumpReport& report) const;

 private:
  struct Entry {
    std::uint32_t high = 0, low = 0;  // A hash of the key and of the value as the server will compare it.
    std::uint32_t source = 0;         // A hash of the value in the dump, never 0. Its top bit marks a changed one.
  };
  /// A key's value in the current row, or a column's.
  struct Value {
    const Key* key;
    std::uint64_t hash = 0, source = 0;
    std::size_t parts = 0;
    bool is_changed = false, has_non_ascii = false;
    std::string text;
  };
  struct Collisions {
    std::uint64_t count = 0, first_line = 0;
    std::string first_value;
    std::uint64_t unchecked_from_line = 0;  // 0 if all rows were checked.
  };

  void add_part(Value& value, const Column& column, std::uint32_t prefix, std::string_view before,
                std::string_view after, bool is_repaired);
  void check(const Value& value, const void* owner, std::size_t offset);
  Entry& find_slot(std::uint32_t high, std::uint32_t low) noexcept;

  Dialect dialect_;
  Input& input_;
  const Table* table_ = nullptr;
  std::vector<Entry> entries_;
  std::size_t used_ = 0;
  std::vector<Value> row_;
  std::string compared_;
  std::unordered_map<const void*, Collisions> collisions_;  // By key, or by column.
};

/// Warns of the members of an ENUM or SET that the new collation takes for equal. The server would store the first for
/// both, with no error under the `sql_mode` that dumps set.
void check_members(const Table& table, DumpReport& report);

}  // namespace charsift::sql
