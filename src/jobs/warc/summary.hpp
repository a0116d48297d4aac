#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "charsift/encoding.hpp"

namespace charsift::warc {

/// What became of some records. Each is a row, or is skipped for one reason. The names are in static storage.
struct Summary {
  using Counts = std::map<std::string_view, std::uint64_t>;

  std::uint64_t rows = 0;
  Counts skipped;
  Counts encodings, sources;
  /// The rows whose bytes speak against their declaration, by what was declared and what the bytes seem to be.
  std::map<std::pair<Encoding, Encoding>, std::uint64_t> false_declarations;
  std::uint64_t declared = 0, truncated = 0, oversized = 0, with_replacements = 0, repaired = 0;
  /// Places where a file is damaged, whether or not that cost a record.
  std::uint64_t problems = 0;

  [[nodiscard]] std::uint64_t records() const noexcept;
  /// The plain counts, by name.
  [[nodiscard]] std::array<std::pair<std::string_view, std::uint64_t>, 8> totals() const noexcept;
  /// `false_declarations`, with keys such as "UTF-8 > windows-1252".
  [[nodiscard]] std::map<std::string, std::uint64_t> named_false_declarations() const;
  Summary& operator+=(const Summary& other);
};

}  // namespace charsift::warc
