#include "jobs/warc/body.hpp"

#include <algorithm>
#include <vector>

#include "base/ascii.hpp"
#include "base/word_list.hpp"
#include "jobs/warc/fields.hpp"
#include "text/codec/bom.hpp"

namespace charsift::warc {
namespace {

using os::Compression;
using State = os::Decompressor::State;

constexpr std::size_t max_codings = 4, usual_limit = 8 << 20;

/// In the order in which they are to be undone.
std::vector<std::string> list_codings(const Response& response) {
  std::vector<std::string> codings;
  for (std::string_view list :
       {std::string_view(response.content_codings), std::string_view(response.transfer_codings)}) {
    while (!(list = trim_start(list, ", \t")).empty()) codings.push_back(lowercase(take_until(list, ", \t")));
  }
  std::erase(codings, "identity");
  std::ranges::reverse(codings);
  codings.resize(std::min(codings.size(), max_codings));
  return codings;
}

/// Compressed bytes have a control character every ten bytes or so.
bool looks_like_text(std::string_view bytes) {
  const auto is_control = [](char c) { return static_cast<std::uint8_t>(c) < 0x20 && !is_space(c) && c != '\x1B'; };
  return codec::sniff_bom(bytes, true) || std::ranges::none_of(bytes.substr(0, 256), is_control);
}

bool has_zlib_header(std::string_view bytes) {
  return bytes.size() >= 2 && (bytes[0] & 0x8F) == 8 && (byte_at(bytes, 0) << 8 | byte_at(bytes, 1)) % 31 == 0;
}

bool starts_member(Compression compression, std::string_view bytes) {
  return bytes.starts_with(os::magic(compression)) ||
         (compression == Compression::zstd && os::starts_skippable_frame(bytes));
}

struct Dechunked {
  std::size_t whole_chunks = 0;
  bool finished = false, runs_out = false;
  std::string_view rest;
};

// https://www.rfc-editor.org/rfc/rfc9112#section-7.1
Dechunked dechunk(std::string_view bytes, os::Buffer& out) {
  Dechunked result{.rest = bytes};
  take_prefix(bytes, "\r\n");
  while (true) {
    std::string_view line = take_until(bytes, "\n");
    const auto size = read_number(take_until(line, ";"), 16);
    const bool has_line = take_prefix(bytes, "\n");
    if (size == 0U && (result.whole_chunks > 0 || (has_line && bytes.size() <= 2 && !bytes.empty()))) {
      result.finished = true;
      return result;
    }
    result.runs_out = !has_line && result.whole_chunks > 0 && (size || trim(result.rest).empty());
    if (!size || !has_line || *size == 0) return result;
    const std::string_view chunk = bytes.substr(0, *size);
    bytes.remove_prefix(chunk.size());
    take_prefix(bytes, "\r");
    result.runs_out = bytes.empty();
    if (!result.runs_out && !take_prefix(bytes, "\n")) return result;
    out.append(chunk);
    if (result.runs_out) return result;
    ++result.whole_chunks;
    result.rest = bytes;
  }
}

}  // namespace

Body BodyReader::read(const Response& response, Extent extent, std::size_t limit) {
  Body body{.bytes = response.body};
  bool end_was_seen = false;
  std::size_t turn = 0;
  const auto apply = [&](std::string_view coding) {
    os::Buffer& out = buffers_[turn % 2];
    out.clear();
    const CodingStatus status = undo(coding, body.bytes, out, limit + 1);  // One more shows that there is more.
    if (status == CodingStatus::absent) return false;
    ++turn;
    body.bytes = out.view();
    body.oversized |= status != CodingStatus::whole && out.size() > limit;
    body.corrupt |= status == CodingStatus::corrupt;
    body.cut |= status == CodingStatus::cut;
    end_was_seen = status == CodingStatus::whole;
    return true;
  };
  const std::vector<std::string> codings = list_codings(response);
  bool was_coded = false;
  for (const std::string& coding : codings) {
    const bool is_known = is_among(coding, "chunked gzip x-gzip deflate br zstd");
    was_coded |= is_known;
    if (!apply(coding) && is_known && !body.bytes.empty()) body.lacks_coding = true;
  }
  // Servers also compress twice, or without saying so.
  apply("gzip");

  // A last line end that was counted but not stored is no loss.
  const std::size_t stored = response.body.size() + (response.body.ends_with('\n') ? 2 : 0);
  const bool has_body = stored > 0 || response.status == 200;
  const bool falls_short = !was_coded && has_body && stored < response.content_length;
  end_was_seen |= response.content_length == response.body.size();
  body.oversized |= body.bytes.size() > limit || extent == Extent::oversized;
  body.cut |= body.oversized || !response.head_is_whole || (extent == Extent::unsure && !end_was_seen) || falls_short ||
              response.is_part();
  body.bytes = body.bytes.substr(0, limit);
  return body;
}

BodyReader::CodingStatus BodyReader::undo(std::string_view coding, std::string_view bytes, os::Buffer& out,
                                          std::size_t limit) {
  if (coding == "chunked") {
    const Dechunked chunks = dechunk(bytes, out);
    if (chunks.finished) return CodingStatus::whole;
    // Plain text may begin with a number on a line of its own, but hardly goes on as markup or compressed bytes.
    const std::string_view start = trim_start(out.view());
    const bool is_payload = start.starts_with('<') || start.starts_with('{') || !looks_like_text(start);
    if (chunks.runs_out) return chunks.whole_chunks > 0 || is_payload ? CodingStatus::cut : CodingStatus::absent;
    if (chunks.whole_chunks == 0 || (!is_payload && !bytes.ends_with("\n0\r\n\r\n"))) return CodingStatus::absent;
    out.append(chunks.rest);
    return CodingStatus::cut;
  }
  // Where there is a magic number, it knows better than the header.
  for (const Compression marked : {Compression::gzip, Compression::zstd}) {
    if (starts_member(marked, bytes)) return undo_marked(marked, bytes, out, limit);
  }
  if (coding == "br") return undo_unmarked(Compression::brotli, bytes, out, limit);
  // The name means zlib's format, but many servers leave out the wrapper.
  if (coding == "deflate") {
    return undo_unmarked(has_zlib_header(bytes) ? Compression::zlib : Compression::deflate, bytes, out, limit);
  }
  return CodingStatus::absent;
}

BodyReader::CodingStatus BodyReader::undo_marked(Compression compression, std::string_view bytes, os::Buffer& out,
                                                 std::size_t limit) {
  os::Decompressor& reader = decompressor(compression);
  for (bool first = true; starts_member(compression, bytes); first = false) {
    auto read = first ? reader.append_whole(bytes, out, std::min(limit, usual_limit)) : std::nullopt;
    if (!read) {
      const auto step = reader.append(bytes, out, limit - out.size());
      if (step.state != State::finished) return step.state == State::failed ? CodingStatus::corrupt : CodingStatus::cut;
      read = step.read;
    }
    bytes.remove_prefix(*read);
  }
  return !bytes.empty() && os::magic(compression).starts_with(bytes) ? CodingStatus::cut : CodingStatus::whole;
}

BodyReader::CodingStatus BodyReader::undo_unmarked(Compression compression, std::string_view bytes, os::Buffer& out,
                                                   std::size_t limit) {
  const auto step = decompressor(compression).append(bytes, out, limit);
  const bool finished = step.state == State::finished;
  if (finished && trim(bytes.substr(step.read)).empty()) return CodingStatus::whole;
  if (out.size() < limit && looks_like_text(bytes)) return CodingStatus::absent;
  if (out.size() == 0) return CodingStatus::absent;  // It may be UTF-16; if not, it will be found to be binary.
  return finished ? CodingStatus::whole : step.state == State::failed ? CodingStatus::corrupt : CodingStatus::cut;
}

os::Decompressor& BodyReader::decompressor(Compression compression) {
  auto& kept = decompressors_.at(static_cast<std::size_t>(compression));
  if (!kept) kept = os::Decompressor::make(compression);
  return *kept;
}

void BodyReader::shrink() noexcept {
  for (os::Buffer& buffer : buffers_) buffer.clear_and_limit(usual_limit);
}

}  // namespace charsift::warc
