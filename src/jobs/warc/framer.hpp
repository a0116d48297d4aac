#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "jobs/warc/header.hpp"
#include "jobs/warc/stream.hpp"

namespace charsift::warc {

/// How much of a record's block is there.
enum class Extent : std::uint8_t {
  whole,
  unsure,     ///< It did not end where its header said.
  oversized,  ///< Only its start was kept.
};

/// A record, or a stretch of damage in place of one.
struct Frame {
  std::uint64_t offset = 0;
  std::string bytes;  ///< The header and the block; empty for damage.
  Extent extent = Extent::whole;
  std::string problem;  ///< What is wrong with the file here, if anything.
};

/// Finds the records in a stream. It believes a record's length only if the next record or the end comes behind it.
class Framer {
 public:
  /// Keeps at most `max_block` bytes of each block.
  Framer(Stream& stream, std::size_t max_block) : stream_(stream), max_block_(max_block) {}

  /// Nothing at the end of the file.
  std::optional<Frame> next();

 private:
  /// What is needed of a header once the window has moved.
  struct Shape {
    std::size_t header_size;
    std::optional<std::uint64_t> length;
    std::string_view separator;
  };

  bool ends_at(std::size_t end);
  bool member_is_damaged();
  Frame take(std::size_t size, std::size_t consumed, Extent extent, std::string problem = {});
  Frame take_mismeasured(const Shape& shape);
  Frame take_oversized(const Shape& shape);
  Frame pass_damage(std::size_t from, std::string cause);
  std::size_t search(std::size_t& from);
  [[nodiscard]] std::string describe_length(const Shape& shape, std::uint64_t found, bool file_ends) const;

  Stream& stream_;
  std::size_t max_block_;
  std::optional<Dialect> dialect_;
};

}  // namespace charsift::warc
