#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>

#include "io/buffer.hpp"
#include "io/decompress.hpp"
#include "warc/framer.hpp"
#include "warc/response.hpp"

namespace charsift::warc {

struct Body {
  std::string_view bytes;
  bool cut = false;        ///< Its end is missing, or may be.
  bool oversized = false;  ///< It was cut at the limit.
  bool corrupt = false;    ///< It is compressed, and cannot be read.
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
  enum class Outcome : std::uint8_t { absent, whole, cut, corrupt };

  Outcome undo(std::string_view coding, std::string_view bytes, io::Buffer& out, std::size_t limit);
  Outcome undo_marked(io::Compression compression, std::string_view bytes, io::Buffer& out, std::size_t limit);
  Outcome undo_unmarked(io::Compression compression, std::string_view bytes, io::Buffer& out, std::size_t limit);
  io::Decompressor& decompressor(io::Compression compression);

  std::array<io::Buffer, 2> buffers_;
  std::array<std::unique_ptr<io::Decompressor>, 6> decompressors_;
};

}  // namespace charsift::warc
