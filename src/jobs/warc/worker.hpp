#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "charsift/finding.hpp"
#include "jobs/warc/framer.hpp"
#include "jobs/warc/json_lines.hpp"
#include "jobs/warc/record_decoder.hpp"
#include "jobs/warc/slices.hpp"
#include "os/buffer.hpp"

namespace charsift::warc {

struct Options {
  TextOptions text;
  /// A body is cut at this size, inflated or not.
  std::size_t max_size = 16 << 20;
  /// 0 means one for each core, up to 16.
  std::size_t threads = 0;
  bool json_lines = false;

  static constexpr std::size_t largest_max_size = 256 << 20, most_threads = 256;
};

/// What became of some consecutive records of one file.
struct Batch {
  std::size_t file = 0;
  os::Buffer bytes;       ///< JSON Lines, or else the texts of `rows`, joined.
  std::vector<Row> rows;  ///< None with JSON Lines.
  Summary summary;
  std::vector<Finding> problems;  ///< Damaged records.
  std::string failure;            ///< Why the file could not be read beyond here.
};

/// One thread's share of the work. To bound memory, each call stops once the batch is large, or in front of a large
/// body.
class Worker {
 public:
  explicit Worker(const Options& options) : decoder_(options.text, options.max_size), max_size_(options.max_size) {}

  /// The usual case, at full speed: members that are sound and hold exactly one record each. Stops at any other, and
  /// returns how many of the slice's bytes are done. `json` may be null.
  std::size_t read_members(const Slice& slice, const JsonLines* json, Batch& batch);

  /// Takes frames from the front. With `any_size` it takes at least one.
  void read_frames(std::deque<Frame>& frames, bool any_size, const JsonLines* json, Batch& batch);

 private:
  bool read_record(std::string_view bytes, const Header& header, std::uint64_t offset, Extent extent,
                   std::size_t body_size_limit, const JsonLines* json, Batch& batch);

  RecordDecoder decoder_;
  std::size_t max_size_;
  std::shared_ptr<const Packing> packing_;
  std::unique_ptr<os::Decompressor> decompressor_;
  os::Buffer member_;
};

}  // namespace charsift::warc
