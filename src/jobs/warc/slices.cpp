#include "jobs/warc/slices.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "jobs/warc/header.hpp"

namespace charsift::warc {
namespace {

using os::Compression;

constexpr std::size_t usual_size = 128 << 10, largest_size = 2 << 20, read_size = 32 << 10;
constexpr std::array file_compressions = {Compression::gzip, Compression::zstd, Compression::lz4};

// https://iipc.github.io/warc-specifications/specifications/warc-zstd/
constexpr std::string_view dictionary_magic = "\x5D\x2A\x4D\x18";
constexpr std::size_t max_dictionary_size = 16 << 20;

}  // namespace

std::size_t find_record_member(std::string_view bytes, std::size_t from, Compression compression,
                               os::Decompressor& decompressor) {
  // The others yield nothing until they have a whole block.
  const std::size_t enough = compression == Compression::gzip ? 2048 : largest_size;
  const std::string_view magic = os::magic(compression);
  std::array<char, 512> head;
  for (std::size_t at = bytes.find(magic, from); at != std::string_view::npos; at = bytes.find(magic, at + 1)) {
    decompressor.start();
    if (starts_record({head.data(), decompressor.run(bytes.substr(at, enough), head).written})) return at;
  }
  return std::string_view::npos;
}

void Slicer::next(Slice& slice) {
  slice.bytes.clear_and_limit(2 * largest_size);
  slice.bytes.append(carried_.view());
  carried_.clear();
  if (!packing_) {
    packing_ = std::make_shared<Packing>(find_packing(slice.bytes));
    prober_ = packing_->decompressor();
  }
  slice.packing = packing_;
  slice.offset = offset_;
  slice.starts_member = at_member_ && prober_;

  const std::size_t cut = find_cut(slice.bytes);
  at_member_ = cut != std::string_view::npos;
  if (at_member_) carried_.append(slice.bytes.view().substr(cut));
  slice.bytes.shorten_to(cut);
  slice.last = exhausted_ && !at_member_;
  offset_ += slice.bytes.size();
}

/// Returns whether `bytes` now has that size or more.
bool Slicer::fill(os::Buffer& bytes, std::size_t size) {
  while (bytes.size() < size && !exhausted_) {
    const std::size_t read = source_(bytes.room(size - bytes.size()));
    bytes.commit(read);
    exhausted_ = read == 0;
  }
  return bytes.size() >= size;
}

Packing Slicer::find_packing(os::Buffer& bytes) {
  fill(bytes, record_start_size);
  if (os::starts_skippable_frame(bytes.view())) return {Compression::zstd, read_dictionary(bytes)};
  for (const Compression compression : file_compressions) {
    if (bytes.view().starts_with(os::magic(compression))) return {compression};
  }
  if (starts_record(trim_start(bytes.view(), padding))) return {};

  // The start is damaged or missing, so the first record that can be found decides. A compressor may store a record as
  // it is, but then its own header comes first.
  fill(bytes, largest_size);
  Packing packing;
  std::size_t first = find_record(bytes.view(), 0, std::nullopt);
  for (const Compression compression : file_compressions) {
    const std::size_t at = find_record_member(bytes.view(), 0, compression, *os::Decompressor::make(compression));
    if (at < first) packing.compression = compression;
    first = std::min(first, at);
  }
  return packing;
}

std::string Slicer::read_dictionary(os::Buffer& bytes) {
  if (bytes.size() < 8 || !bytes.view().starts_with(dictionary_magic)) return {};
  std::size_t size = 0;
  for (std::size_t at = 7; at >= 4; --at) size = size << 8 | byte_at(bytes.view(), at);
  if (size > max_dictionary_size || !fill(bytes, 8 + size)) return {};
  const std::string_view stored = bytes.view().substr(8, size);
  if (!stored.starts_with(os::magic(Compression::zstd))) return std::string(stored);
  os::Buffer dictionary;
  os::Decompressor::make(Compression::zstd)->append_whole(stored, dictionary, max_dictionary_size);
  return std::string(dictionary.view());
}

std::size_t Slicer::find_cut(os::Buffer& bytes) {
  if (!prober_) {
    fill(bytes, 2 * usual_size);
    return std::string_view::npos;
  }
  for (std::size_t from = usual_size; from < largest_size; from += read_size) {
    // With some more, so that a member near the end can be tried too.
    const bool has_more = fill(bytes, from + read_size + 2048);
    const std::string_view searched = bytes.view().substr(0, from + read_size + 2048);
    // Only gzip's magic is short enough to occur by chance, and common in the pages themselves.
    const std::size_t cut = packing_->compression == Compression::gzip
                                ? find_record_member(searched, from, Compression::gzip, *prober_)
                                : searched.find(os::magic(*packing_->compression), from);
    if (cut != std::string_view::npos || !has_more) return cut;
  }
  return std::string_view::npos;
}

}  // namespace charsift::warc
