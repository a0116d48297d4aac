#include "jobs/warc/framer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "jobs/warc/fields.hpp"

namespace charsift::warc {
namespace {

using Stop = Stream::Stop;

constexpr std::size_t max_padding = 4096;
constexpr const char* no_record = "no record starts here";

std::string_view without_separator(std::string_view bytes, std::string_view separator) {
  if (bytes.ends_with(separator)) return bytes.substr(0, bytes.size() - separator.size());
  return bytes.ends_with("\n\n") ? bytes.substr(0, bytes.size() - 2) : bytes;
}

/// Whether a block is an archive itself, or an HTTP message with one.
bool holds_archive(std::string_view block) {
  const auto head = read_fields(block.substr(0, max_header_size), [](std::string_view, std::string_view) {});
  return starts_record(block) || (head && starts_record(block.substr(*head)));
}

}  // namespace

std::optional<Frame> Framer::next() {
  do {
    stream_.consume(stream_.window().size() - trim_start(stream_.window(), padding).size());
  } while (stream_.window().empty() && stream_.more());
  if (stream_.window().empty() && stream_.stop() == Stop::end) return std::nullopt;

  std::optional<Header> header;
  while (!(header = read_header(stream_.window())) && may_become_header(stream_.window())) {
    const std::size_t size = stream_.window().size();
    if (!stream_.fill(2 * size + 1) && stream_.window().size() == size) break;
  }
  if (!header) {
    if (!starts_record(stream_.window())) return pass_damage(0, no_record);
    // Of the records that seem to start inside a broken header, only the last can have a whole one.
    const std::string_view start = stream_.window().substr(0, max_header_size);
    const std::size_t end = read_fields(start, [](std::string_view, std::string_view) {}).value_or(start.size());
    std::size_t last = 1;
    for (std::size_t at = 0; (at = find_record(start.substr(0, end), at + 1, Dialect::warc)) != std::string_view::npos;)
      last = at;
    return pass_damage(last, "the record's header is broken");
  }

  dialect_ = header->dialect;
  const Shape shape{header->size, header->length, header->separator()};
  const bool fits = shape.length && *shape.length <= max_block_;
  if (fits && ends_at(shape.header_size + *shape.length)) {
    const std::size_t end = shape.header_size + *shape.length;
    const std::size_t next = std::min(stream_.window().find_first_not_of(padding, end), stream_.window().size());
    const bool is_cut = stream_.stop() == Stop::cut && next == stream_.window().size() && stream_.checked_size() < next;
    return take(end, next, Extent::whole, is_cut ? "the file is cut short behind this record" : "");
  }
  if (member_is_damaged()) return pass_damage(stream_.window().size(), {});
  return fits ? take_mismeasured(shape) : take_oversized(shape);
}

bool Framer::ends_at(std::size_t end) {
  if (!stream_.fill(end)) return false;
  for (std::size_t at = end; at < end + max_padding;) {
    if (stream_.member_ends_at(at)) return true;
    if (at == stream_.window().size()) {
      if (!stream_.more()) return stream_.stop() != Stop::damaged;
    } else if (padding.find(stream_.window()[at]) != std::string_view::npos) {
      ++at;
    } else {
      if (!starts_record(stream_.window().substr(at))) stream_.fill(at + record_start_size);
      return starts_record(stream_.window().substr(at));
    }
  }
  return false;
}

// A damaged member gives any bytes at all before it fails, so nothing in it may be taken for a record.
bool Framer::member_is_damaged() {
  if (!stream_.starts_member()) return false;
  while (stream_.checked_size() == 0 && stream_.window().size() <= max_block_ && stream_.more()) {
  }
  return stream_.checked_size() == 0 && stream_.stop() == Stop::damaged;
}

Frame Framer::take(std::size_t size, std::size_t consumed, Extent extent, std::string problem) {
  Frame frame{stream_.offset(), std::string(stream_.window().substr(0, size)), extent, std::move(problem)};
  stream_.consume(consumed);
  // The record's own problem has told of the cut.
  if (!frame.problem.empty() && stream_.stop() == Stop::cut && stream_.window().empty()) stream_.resume();
  return frame;
}

/// Looks for a record from `from` on, and else moves `from` to where the search must go on once there are more bytes.
std::size_t Framer::search(std::size_t& from) {
  const std::string_view window = stream_.window();
  const std::size_t found = find_record(window, from, dialect_);
  if (found == std::string_view::npos)
    from = std::max(from, window.size() - std::min(window.size(), record_start_size));
  return found;
}

Frame Framer::take_mismeasured(const Shape& shape) {
  const std::size_t stated_end = shape.header_size + *shape.length;
  std::size_t from = shape.header_size, next = std::string_view::npos;
  bool has_more = true;
  while ((next = search(from)) == std::string_view::npos && has_more && from <= shape.header_size + max_block_) {
    has_more = stream_.fill(stream_.window().size() + record_start_size);
  }
  const bool stopped = next == std::string_view::npos && !has_more,
             file_ends = stopped && stream_.stop() != Stop::damaged;
  if (stopped) next = file_ends ? stream_.window().size() : stream_.checked_size();
  if (next < shape.header_size) return pass_damage(stream_.window().size(), {});

  std::string_view record = stream_.window().substr(0, next);
  const std::string_view behind = record.substr(std::min(stated_end, record.size()));
  if (!behind.empty() || !file_ends) {
    record = record.substr(0, std::max(shape.header_size, without_separator(record, shape.separator).size()));
  }
  // What lies behind the stated end is the rest of this record, unless it looks like the remains of another.
  if (behind.starts_with(shape.separator)) return take(stated_end, stated_end, Extent::whole);
  if (next == std::string_view::npos || record.find(shape.separator, stated_end) != std::string_view::npos) {
    return take(stated_end, stated_end, Extent::unsure);
  }
  const std::size_t found = record.size() - shape.header_size;
  return take(record.size(), next, Extent::unsure, describe_length(shape, found, file_ends));
}

// The stated end is too far off to be checked first, so the block is searched for the next record as it goes by.
Frame Framer::take_oversized(const Shape& shape) {
  const std::size_t kept = shape.header_size + max_block_;
  stream_.fill(shape.header_size + record_start_size);
  const bool is_nested = shape.length && holds_archive(stream_.window().substr(shape.header_size));
  std::size_t from =
      shape.header_size + (is_nested ? std::min<std::uint64_t>(*shape.length, std::string_view::npos / 2) : 0);

  Frame frame{.offset = stream_.offset(), .extent = Extent::oversized};
  std::uint64_t passed = 0;
  std::size_t next = std::string_view::npos;
  for (bool has_more = true; (next = search(from)) == std::string_view::npos && has_more;) {
    const std::size_t unneeded = std::min(from, stream_.window().size());
    if (passed > 0 || unneeded > kept) {
      if (passed == 0) frame.bytes = stream_.window().substr(0, kept);
      stream_.consume(unneeded);
      passed += unneeded;
      from -= unneeded;
    }
    has_more = stream_.fill(stream_.window().size() + record_start_size);
  }
  const bool file_ends = next == std::string_view::npos && stream_.stop() != Stop::damaged;
  if (next == std::string_view::npos) next = file_ends ? stream_.window().size() : stream_.checked_size();
  if (passed > 0 ? next == 0 && !file_ends && stream_.stop() == Stop::damaged : next < shape.header_size) {
    Frame damage = pass_damage(stream_.window().size(), {});
    damage.offset = frame.offset;
    return damage;
  }

  const std::uint64_t reach = passed + next - shape.header_size;
  const std::size_t end = without_separator(stream_.window().substr(0, next), shape.separator).size();
  const std::uint64_t found = std::max<std::uint64_t>(passed + end, shape.header_size) - shape.header_size;
  const bool as_stated = shape.length && reach >= *shape.length && reach - *shape.length <= max_padding;
  if (passed == 0) frame.bytes = stream_.window().substr(0, std::min<std::uint64_t>(kept, shape.header_size + found));
  if (!as_stated && found <= max_block_) frame.extent = Extent::unsure;
  frame.problem = take(0, next, frame.extent, as_stated ? "" : describe_length(shape, found, file_ends)).problem;
  return frame;
}

std::string Framer::describe_length(const Shape& shape, std::uint64_t found, bool file_ends) const {
  if (!shape.length) return fmt::format("the record states no length; it seems to have {} bytes", found);
  if (file_ends && found < *shape.length) {
    return fmt::format("the file ends after {} of the record's {} bytes", found, *shape.length);
  }
  return fmt::format("the record states {} bytes, but seems to have {}", *shape.length, found);
}

Frame Framer::pass_damage(std::size_t from, std::string cause) {
  const std::uint64_t offset = stream_.offset();
  for (bool has_more = true;;) {
    if (const std::size_t next = search(from); next != std::string_view::npos) {
      stream_.consume(next);
      return {.offset = offset, .problem = fmt::format("{}; the next record is at offset {}", cause, stream_.offset())};
    }
    if (has_more) {
      stream_.consume(std::exchange(from, 0));
      has_more = stream_.fill(stream_.window().size() + record_start_size);
      continue;
    }
    if (stream_.stop() == Stop::end) break;
    if (stream_.offset() == offset || cause.empty()) {
      cause = stream_.stop() == Stop::cut ? "the file is cut short"
                                          : fmt::format("the compressed data is damaged ({})", stream_.error());
    }
    stream_.resume();
    from = 0;
    has_more = true;
  }
  stream_.resume();
  if (offset == 0 && cause == no_record) cause = "it is not a WARC or ARC file, plain or in gzip, zstd or LZ4";
  return {.offset = offset, .problem = cause + "; no record follows"};
}

}  // namespace charsift::warc
