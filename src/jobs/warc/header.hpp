#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

// The header of a WARC or ARC record.
// https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
// https://archive.org/web/researcher/ArcFileFormat.php
namespace charsift::warc {

enum class Dialect : std::uint8_t { warc, arc };

/// Its strings are views of the bytes that it was read from. An ARC record has the type that it would have in WARC.
struct Header {
  Dialect dialect = Dialect::warc;
  std::size_t size = 0;
  std::optional<std::uint64_t> length;  ///< Of the block that follows.
  std::string_view type, url, record_id, date, content_type;
  bool partial = false;  ///< The crawler cut the block, or continued it in another record.

  /// What comes between the block and the next record.
  [[nodiscard]] std::string_view separator() const noexcept { return dialect == Dialect::warc ? "\r\n\r\n" : "\n"; }
};

/// What may stand between records without being damage: line ends, blanks, NULs and a byte order mark.
inline constexpr std::string_view padding{"\r\n\t \0\xEF\xBB\xBF", 8};

/// So many bytes are enough for `starts_record`.
inline constexpr std::size_t record_start_size = 16 << 10;

[[nodiscard]] bool starts_record(std::string_view bytes);

/// The first place from `from` on where a record seems to start, or `npos`.
[[nodiscard]] std::size_t find_record(std::string_view bytes, std::size_t from, std::optional<Dialect> dialect);

/// Nothing unless `bytes` start with a whole header.
[[nodiscard]] std::optional<Header> read_header(std::string_view bytes);

/// Whether `read_header` failed only for want of more bytes.
[[nodiscard]] bool may_become_header(std::string_view bytes);

}  // namespace charsift::warc
