#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/position.hpp"
#include "charsift/transcode.hpp"

// A document as decoded blocks that can each be worked on alone. An article is nearly always a single block.
namespace charsift::article {

/// It does not end inside a reference, a delimiter of markup, a combining sequence or CR LF.
struct Block {
  std::string_view text;
  PositionFinder& locator;
  const TranscodeReport& report;  ///< Final in the last block.
  bool first, last;
};

/// Gives the next bytes; none at the end.
using Bytes = std::function<std::string_view()>;

inline constexpr std::size_t block_size = std::size_t{1} << 20;

/// Decodes a document and passes each block to `take`, until that returns false. Blocks have about `size` bytes, and
/// where they end depends on the text alone. After a failure to decode, the last block ends at the fault.
/// Throws `std::length_error` if a sixteenth of `size` is nothing but combining marks.
TranscodeReport read_blocks(const Bytes& bytes, const TranscodeOptions& options,
                            const std::function<bool(const Block&)>& take, std::size_t size = block_size);

}  // namespace charsift::article
