#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/mapping/mapper.hpp"
#include "syntax/csv.hpp"

namespace charsift::mapping {

/// The table in which editors say what to write for each character. docs/mapping-table.md has its format.
class Table {
 public:
  static constexpr unsigned version = 1;
  static constexpr std::size_t max_size = std::size_t{32} << 20;

  struct Fault {
    std::size_t row;  ///< As a spreadsheet numbers it; 0 for the whole file.
    std::string message;
  };
  struct Summary {
    std::size_t characters = 0, added = 0, open = 0;  ///< `open` have no replacement, and need one.
  };

  /// One with no rows.
  explicit Table(Encoding repertoire);
  /// Reads a saved one. If there are `faults`, do not use it.
  Table(Encoding repertoire, std::string_view bytes);

  [[nodiscard]] const std::vector<Fault>& faults() const noexcept { return faults_; }
  [[nodiscard]] const Replacements& replacements() const noexcept { return replacements_; }

  /// Takes how often characters occur. Adds a row for each that needs one, and keeps all that editors have written.
  Summary update(const std::map<char32_t, std::uint64_t>& counts);
  [[nodiscard]] std::string bytes() const;

 private:
  using Cells = std::vector<std::string>;
  enum Column : std::uint8_t { code_point, character, name, count, status, replacement, note, column_count };
  struct Reading;

  bool find_header(std::string_view text);
  bool take_as_header(const Cells& cells);
  void read_row(std::size_t index, Reading& reading);
  [[nodiscard]] std::optional<char32_t> read_key(const Cells& cells, const Reading& reading) const;
  [[nodiscard]] std::string_view cell(const Cells& cells, Column column) const;
  void set(Cells& cells, Column column, std::string text) const;
  [[nodiscard]] bool needs_replacement(char32_t key) const;

  Repertoire repertoire_;
  char separator_ = ',';
  std::vector<csv::Row> rows_;
  std::size_t header_ = 0;
  std::optional<std::size_t> columns_[column_count];
  std::multimap<char32_t, std::size_t> rows_of_;
  Replacements replacements_;
  std::vector<Fault> faults_;
};

}  // namespace charsift::mapping
