#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "jobs/warc/slices.hpp"
#include "os/buffer.hpp"
#include "os/decompress.hpp"

namespace charsift::warc {

/// A window on one file's decompressed bytes, which knows the members that they came from and can get past a bad one.
class Stream {
 public:
  /// Why no more bytes come.
  enum class Stop : std::uint8_t { none, end, cut, damaged };

  /// `pull` is called when the stream needs the file's next slice, and must `add` it.
  Stream(const Packing& packing, std::function<void()> pull);

  /// Takes a slice, but for its first `done` bytes. Those must be 0 unless the stream `is_between_slices`.
  void add(const Slice& slice, std::size_t done = 0);
  /// Whether all that was added has been consumed, a member ended with it, and more is to come.
  [[nodiscard]] bool is_between_slices() const noexcept;

  /// Valid until the next call that is not const. The indexes below count from its start.
  [[nodiscard]] std::string_view window() const noexcept { return window_.view(); }
  /// Lengthens the window or finishes a member. False at a stop.
  bool more();
  /// Returns whether the window now has that size or more.
  bool fill(std::uint64_t size);
  void consume(std::size_t size);

  [[nodiscard]] Stop stop() const noexcept { return stop_; }
  /// The decompressor's words for `Stop::damaged`.
  [[nodiscard]] std::string_view error() const noexcept { return error_; }
  /// Drops the window, and goes from a stop to the next member or the end.
  void resume();

  /// Where in the file the window starts, or the member that holds its start.
  [[nodiscard]] std::uint64_t offset() const noexcept;
  [[nodiscard]] bool starts_member() const noexcept;
  /// Whether a member ended at `index` and passed its check.
  [[nodiscard]] bool member_ends_at(std::size_t index) const;
  /// How much of the window comes from members that have passed their check.
  [[nodiscard]] std::size_t checked_size() const noexcept;

 private:
  struct Member {
    std::uint64_t begin;   // Among the decompressed bytes.
    std::uint64_t offset;  // In the file.
  };

  [[nodiscard]] std::string_view unread() const noexcept { return stored_.view().substr(position_ - stored_offset_); }
  bool pull();
  bool start_member();
  void stop_inside_member();

  std::optional<os::Compression> compression_;
  std::unique_ptr<os::Decompressor> decompressor_;
  std::function<void()> pull_;
  bool has_last_slice_ = false;

  os::Buffer stored_;  // Compressed bytes, including the latest that were read: a bad member may swallow good ones.
  std::uint64_t stored_offset_ = 0, position_ = 0, member_offset_ = 0;
  std::uint64_t reread_ = 0;
  bool in_member_ = false;

  os::Buffer window_;
  std::uint64_t consumed_ = 0;
  std::deque<Member> members_;  // Those with bytes in the window, and the one being read.
  Stop stop_ = Stop::none;
  std::string_view error_;
};

}  // namespace charsift::warc
