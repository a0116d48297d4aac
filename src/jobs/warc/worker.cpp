#include "jobs/warc/worker.hpp"

#include "base/ascii.hpp"

namespace charsift::warc {
namespace {

// Common Crawl cuts its records at 5 MiB.
constexpr std::size_t large_record = 6 << 20, large_batch = 4 << 20;

}  // namespace

std::size_t Worker::read_members(const Slice& slice, const JsonLines* json, Batch& batch) {
  if (packing_ != slice.packing) {
    packing_ = slice.packing;
    decompressor_ = packing_->decompressor();
  }
  std::size_t done = 0;
  while (done < slice.bytes.size() && batch.bytes.size() < large_batch) {
    member_.clear();
    const auto size = decompressor_->append_whole(slice.bytes.view().substr(done), member_, large_record);
    if (!size) break;
    if (const std::string_view bytes = member_.view(); !bytes.empty()) {
      const auto header = read_header(bytes);
      if (!header || !header->length || *header->length > std::min(max_size_, bytes.size() - header->size)) break;
      const std::size_t end = header->size + *header->length;
      if (!trim_start(bytes.substr(end), padding).empty()) break;
      if (!read_record(bytes.substr(0, end), *header, slice.offset + done, Extent::whole, large_record, json, batch)) {
        break;
      }
    }
    done += *size;
  }
  decoder_.shrink();
  return done;
}

void Worker::read_frames(std::deque<Frame>& frames, bool any_size, const JsonLines* json, Batch& batch) {
  for (; !frames.empty() && batch.bytes.size() < large_batch; frames.pop_front()) {
    Frame& frame = frames.front();
    if (const auto header = read_header(frame.bytes)) {
      const std::size_t body_size_limit = any_size ? max_size_ : large_record;
      if (!read_record(frame.bytes, *header, frame.offset, frame.extent, body_size_limit, json, batch)) break;
    } else {
      ++batch.summary.skipped["damaged"];
    }
    if (frame.problem.empty()) continue;
    ++batch.summary.problems;
    batch.problems.push_back(
        {.rule = "damaged-record", .range = {frame.offset, frame.offset}, .message = std::move(frame.problem)});
  }
  decoder_.shrink();
}

/// False if it was put off.
bool Worker::read_record(std::string_view bytes, const Header& header, std::uint64_t offset, Extent extent,
                         std::size_t body_size_limit, const JsonLines* json, Batch& batch) {
  const auto status = decoder_.decode(header, bytes.substr(header.size), extent, body_size_limit, batch.summary);
  if (status != RecordDecoder::RecordStatus::row) return status == RecordDecoder::RecordStatus::skipped;
  Row& row = decoder_.row();
  row.offset = offset;
  if (json != nullptr) {
    json->append(row, decoder_.text(), batch.bytes);
  } else {
    batch.rows.push_back(std::move(row));
    batch.bytes.append(decoder_.text());
  }
  return true;
}

}  // namespace charsift::warc
