#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "os/buffer.hpp"
#include "os/decompress.hpp"

namespace charsift::warc {

/// Fills some of its argument with a file's next bytes and returns their number, which is 0 at the end.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// How a file is compressed.
struct Packing {
  std::optional<os::Compression> compression;
  std::string dictionary;

  /// Null if the file is not compressed.
  [[nodiscard]] std::unique_ptr<os::Decompressor> decompressor() const {
    return compression ? os::Decompressor::make(*compression, dictionary) : nullptr;
  }
};

/// A part of a file, as it is stored.
struct Slice {
  std::shared_ptr<const Packing> packing;
  std::uint64_t offset = 0;
  os::Buffer bytes;
  bool starts_member = false;  ///< Or so it seems: only reading what comes before it can tell.
  bool last = false;
};

/// The first member in `bytes`, from `from` on, that starts with a record; or `npos`.
[[nodiscard]] std::size_t find_record_member(std::string_view bytes, std::size_t from, os::Compression compression,
                                             os::Decompressor& decompressor);

/// Cuts a file into slices that threads can work on: where it can, in front of a compressed record. The cuts depend on
/// nothing but the file's bytes.
class Slicer {
 public:
  explicit Slicer(ByteSource source) : source_(std::move(source)) {}

  /// Overwrites `slice`, reusing its memory. Do not call it after the last one.
  void next(Slice& slice);

 private:
  bool fill(os::Buffer& bytes, std::size_t size);
  Packing find_packing(os::Buffer& bytes);
  std::string read_dictionary(os::Buffer& bytes);
  std::size_t find_cut(os::Buffer& bytes);

  ByteSource source_;
  std::shared_ptr<const Packing> packing_;
  std::unique_ptr<os::Decompressor> prober_;
  os::Buffer carried_;  // Read, but beyond the last cut.
  std::uint64_t offset_ = 0;
  bool at_member_ = true, exhausted_ = false;
};

}  // namespace charsift::warc
