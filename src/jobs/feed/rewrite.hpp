#pragma once

#include <functional>
#include <string_view>

#include "document/blocks/blocks.hpp"
#include "jobs/feed/characters.hpp"
#include "jobs/feed/write_report.hpp"
#include "jobs/mapping/mapper.hpp"

// An XML document in any encoding, written in pure ASCII with the characters of a repertoire.
namespace charsift::feed {

struct Options {
  SniffOptions source;  ///< Its type is XML unless it says otherwise.
  Unmapped unmapped = Unmapped::fail;
  bool needs_markup = false;  ///< Write nothing unless `WriteReport::is_markup`.
  std::size_t block_size = article::block_size;
};

struct Result {
  WriteReport writing;
  TranscodeReport reading;

  /// Whether the whole document has been written.
  [[nodiscard]] bool ok() const noexcept {
    return writing.problems.empty() && !writing.mislabelled && !reading.failure;
  }
};

/// `sink` gets the output block by block, and nothing from the block with the first problem on.
[[nodiscard]] Result rewrite(const article::Bytes& bytes, const Options& options, mapping::Mapper& mapper,
                             const std::function<void(std::string_view)>& sink);

}  // namespace charsift::feed
