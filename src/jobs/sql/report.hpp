#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "charsift/repair.hpp"

// What the conversion of a dump tells its caller.
namespace charsift::sql {

/// The dump cannot be converted. The message names the line, the offset and the cause.
class DumpError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each count is of values.
struct ColumnReport {
  std::string table, column;  ///< Both are empty for the names, strings and comments outside rows.
  Places converted;           ///< Only decoded, as their label says.
  Places repaired;
  Places recounted;  ///< Serialized, with a length that was wrong or became so.
  std::map<std::string, Places, std::less<>> stories;
  Places doubtful;             ///< They look garbled and were left, or were decoded although their encoding is unsure.
  Places lost;                 ///< They hold a character that cannot be recovered.
  Places binary;               ///< Not text, although the schema does not say so.
  Places stale_lengths;        ///< They hold serialized strings that changed, but are no serialized value as a whole.
  Places equal_keys;           ///< They are JSON or serialized, and the repair has made two keys of one object equal.
  bool copies_binary = false;  ///< Else binary values were decoded, as the server would do.
};

struct DumpWarning {
  std::uint64_t line;
  std::string message;
};

struct DumpReport {
  static constexpr std::size_t most_warnings = 1000;

  std::deque<ColumnReport> columns;  ///< Those of which there is something to tell.
  std::uint64_t relabelled = 0;      ///< Names of character sets, collations, encodings and locales.
  std::uint64_t labels_added = 0;    ///< Where the dump named none, and left the choice to whoever loads it.
  std::uint64_t hex_blobs = 0;       ///< Binary values whose escapes only the old encoding could read.
  std::vector<DumpWarning> warnings;
  std::uint64_t unlisted_warnings = 0;

  void warn(std::uint64_t line, std::string message) {
    if (warnings.size() == most_warnings) {
      ++unlisted_warnings;
    } else {
      warnings.push_back({line, std::move(message)});
    }
  }
};

/// A value that changed, without its quotes and escapes. A long value comes in pieces.
struct ValueChange {
  std::string_view table, column;
  Change change;
};

}  // namespace charsift::sql
