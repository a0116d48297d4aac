#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "charsift/stage.hpp"

// Binary data among text, which no repair may touch.
namespace charsift::repair {

/// The offset behind the next `INTO` of a statement that inserts rows, or `npos`.
[[nodiscard]] std::size_t find_insertion(std::string_view bytes, std::size_t from = 0) noexcept;

/// Whether `bytes` start as text and go on to insert rows, which may be full of binary values.
[[nodiscard]] bool starts_as_dump(std::string_view bytes) noexcept;

/// Finds the binary values in the INSERT statements of a dump. MySQL writes them as strings, beside strings of text.
class SqlBlobs {
 public:
  /// Appends those of a window that hold more than ASCII, in order.
  void find(std::string_view window, bool well_formed, std::vector<ByteRange>& found);
  /// The next window starts at `size`.
  void advance(std::size_t size);

 private:
  struct Literal {
    ByteRange range;
    std::uint64_t column;
    bool is_binary = false;
  };
  /// Of a column's values with more than ASCII. A short binary value may look like text, but few columns of them do.
  struct Tally {
    std::uint64_t values = 0, with_controls = 0;
  };
  enum class Place : std::uint8_t { outside, table_name, values, literal };

  void scan_values(std::string_view window);
  void scan_literal(std::string_view window, bool well_formed);

  Place place_ = Place::outside;
  std::size_t scanned_ = 0;
  std::uint64_t table_ = 0, column_ = 0;  // A hash of the table's name; that plus the column's number.
  std::uint64_t latest_letters_ = 0;      // Of the value so far, to see `_binary`.
  Literal open_{};
  std::vector<Literal> literals_;
  std::unordered_map<std::uint64_t, Tally> tallies_;
};

/// Appends the runs of lines that are binary, in order. `continues` says that such a run ends where `window` starts.
void find_binary_lines(std::string_view window, bool continues, std::vector<ByteRange>& found);

}  // namespace charsift::repair
