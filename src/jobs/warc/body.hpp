#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>

#include "jobs/warc/framer.hpp"
#include "jobs/warc/response.hpp"
#include "os/buffer.hpp"
#include "os/decompress.hpp"

namespace charsift::warc {

struct Body {
  std::string_view bytes;
  bool cut = false;           ///< Its end is missing, or may be.
  bool oversized = false;     ///< It was cut at the limit.
  bool corrupt = false;       ///< It is compressed, and cannot be read.
  bool lacks_coding = false;  ///< The bytes do not bear out a coding that the header names.
};

/// Undoes a response's transfer and content codings. Crawlers often undo them and leave the header as it was, so each
/// is undone only if the bytes agree.
class BodyReader {
 public:
  /// The result has at most `limit` bytes, and is valid until the next call.
  Body read(const Response& response, Extent extent, std::size_t limit);

  /// Gives back the memory that an unusually large body took.
  void shrink() noexcept;

 private:
  enum class CodingStatus : std::uint8_t { absent, whole, cut, corrupt };

  CodingStatus undo(std::string_view coding, std::string_view bytes, os::Buffer& out, std::size_t limit);
  CodingStatus undo_marked(os::Compression compression, std::string_view bytes, os::Buffer& out, std::size_t limit);
  CodingStatus undo_unmarked(os::Compression compression, std::string_view bytes, os::Buffer& out, std::size_t limit);
  os::Decompressor& decompressor(os::Compression compression);

  std::array<os::Buffer, 2> buffers_;
  std::array<std::unique_ptr<os::Decompressor>, 6> decompressors_;
};

}  // namespace charsift::warc
