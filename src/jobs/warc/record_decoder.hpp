#pragma once

#include <cstddef>
#include <string_view>

#include "jobs/warc/body.hpp"
#include "jobs/warc/header.hpp"
#include "jobs/warc/row.hpp"
#include "jobs/warc/summary.hpp"
#include "jobs/warc/text.hpp"

namespace charsift::warc {

/// Turns records into rows. Each thread needs its own.
class RecordDecoder {
 public:
  enum class RecordStatus : std::uint8_t { row, skipped, deferred };

  /// Bodies are cut at `max_size` bytes.
  RecordDecoder(const TextOptions& options, std::size_t max_size) : texts_(options), max_size_(max_size) {}

  /// Counts the record in `summary`, unless its body is larger than `body_size_limit`: then it is deferred.
  RecordStatus decode(const Header& header, std::string_view block, Extent extent, std::size_t body_size_limit,
                      Summary& summary);

  /// After `RecordStatus::row`, until the next call. The offset is left to the caller.
  [[nodiscard]] Row& row() noexcept { return row_; }
  [[nodiscard]] std::string_view text() const noexcept { return text_; }

  /// Gives back the memory that an unusually large record took.
  void shrink() noexcept;

 private:
  BodyReader bodies_;
  TextDecoder texts_;
  std::size_t max_size_;
  Row row_;
  std::string_view text_;
};

}  // namespace charsift::warc
