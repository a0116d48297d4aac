#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/tables/packed_tables.hpp"

// A packed table, laid out for reading or for writing. Each is built on first use, and then kept.
namespace charsift::codec {

/// From codes to text.
class CodeReader {
 public:
  [[nodiscard]] static const CodeReader& of(index::PackedTable table);

  struct Match {
    std::uint8_t size = 0;        ///< Of the longest code that the bytes start with; 0 if there is none.
    std::uint8_t length = 0;      ///< Of its text, in characters.
    char32_t character = 0;       ///< The one that was asked for.
    std::size_t prefix_size = 0;  ///< How many of the bytes are the start of a longer code.
  };
  /// `position` chooses among the characters of the code's text.
  [[nodiscard]] Match match(std::string_view bytes, std::size_t position) const noexcept;

  explicit CodeReader(index::PackedTable table);

 private:
  struct Edge {
    std::uint32_t text : 18;  // 0 for none, else one more than a code point, or `first_sequence` and an index.
    std::uint32_t node : 14;  // Where the next byte is looked up; 0 for nowhere.
  };
  static constexpr std::uint32_t first_sequence = 0x30001;

  std::vector<Edge> edges_;  // 256 for each node of a tree of bytes.
  std::vector<std::u32string> sequences_;
};

/// From text to codes.
class CodeWriter {
 public:
  [[nodiscard]] static const CodeWriter& of(index::PackedTable table);

  /// For one character, or a sequence that has a code of its own.
  [[nodiscard]] std::optional<std::uint32_t> code_of(std::u32string_view text) const noexcept;
  [[nodiscard]] bool starts_longer_sequence(std::u32string_view text) const noexcept;

  explicit CodeWriter(index::PackedTable table);

 private:
  using Sequence = std::pair<std::u32string, std::uint32_t>;

  std::vector<std::uint32_t> codes_;  // By code point: one more than its code, or 0.
  std::vector<Sequence> sequences_;   // Sorted.
};

}  // namespace charsift::codec
