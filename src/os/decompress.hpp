#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "os/buffer.hpp"

namespace charsift::os {

enum class Compression : std::uint8_t { gzip, zlib, deflate, zstd, lz4, brotli };

/// The bytes that each member starts with; empty for a format that has none.
[[nodiscard]] std::string_view magic(Compression compression) noexcept;

/// Such a frame of zstd holds metadata, and may stand anywhere. https://www.rfc-editor.org/rfc/rfc8878#section-3.1.2
constexpr bool starts_skippable_frame(std::string_view bytes) noexcept {
  return bytes.size() >= 4 && (bytes[0] & 0xF0) == 0x50 && bytes.substr(1, 3) == "\x2A\x4D\x18";
}

/// Reads one member (or frame) at a time.
class Decompressor {
 public:
  enum class State : std::uint8_t { unfinished, finished, failed };
  struct Step {
    State state;
    std::size_t read, written;
    std::string_view error;  ///< In static storage.
  };

  /// Only zstd takes a dictionary.
  static std::unique_ptr<Decompressor> make(Compression compression, std::string_view dictionary = {});

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Begins a member.
  virtual void start() = 0;
  /// Goes on until the member ends, `in` is used up or `out` is full.
  virtual Step run(std::string_view in, std::span<char> out) = 0;

  /// Appends the member that `in` starts with, or as much of it as is there and fits in `limit` bytes.
  Step append(std::string_view in, Buffer& out, std::size_t limit);
  /// The same if the member is whole, sound and fits, which for gzip is much faster. Returns its compressed size.
  virtual std::optional<std::size_t> append_whole(std::string_view in, Buffer& out, std::size_t limit);
};

}  // namespace charsift::os
