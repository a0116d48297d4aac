#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "charsift/decoder.hpp"
#include "fuzz/target.hpp"
#include "jobs/warc/reader.hpp"

namespace charsift::test {
namespace {

using namespace std::string_literals;

std::string little_endian(std::size_t number, std::size_t size) {
  std::string bytes;
  for (; bytes.size() < size; number >>= 8) bytes += static_cast<char>(number);
  return bytes;
}

// These two store their input as it is, so that the fuzzer's changes reach the parsers behind the checksum.
std::string gzip_member(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  }
  return "\x1F\x8B\x08\0\0\0\0\0\0\xFF\x01"s + little_endian(bytes.size(), 2) + little_endian(~bytes.size(), 2) +
         std::string(bytes) + little_endian(~crc, 4) + little_endian(bytes.size(), 4);
}

std::string zstd_frame(std::string_view bytes) {
  return "\x28\xB5\x2F\xFD\0\x38"s + little_endian(bytes.size() << 3 | 1, 3) + std::string(bytes);
}

std::string as_it_is(std::string_view bytes) { return std::string(bytes); }

std::string http_chunk(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789aBcDeF";
  return std::string{digits[bytes.size() / 16], digits[bytes.size() % 16]} + "\r\n" + std::string(bytes) + "\r\n";
}

using Pack = std::string (*)(std::string_view);
constexpr Pack packs[] = {as_it_is, gzip_member, zstd_frame};

std::string pack_pieces(Pack pack, std::string_view bytes, std::size_t size) {
  std::string packed;
  for (std::size_t at = 0; at < bytes.size(); at += size) packed += pack(bytes.substr(at, size));
  return packed;
}

std::string warc_record(std::string_view block, const std::string& type = "resource") {
  return "WARC/1.1\r\nWARC-Type: " + type + "\r\nWARC-Target-URI: http://a.ru/\r\nContent-Type: text/plain\r\n" +
         "Content-Length: " + std::to_string(block.size()) + "\r\n\r\n" + std::string(block) + "\r\n\r\n";
}

struct Archive {
  std::vector<std::pair<std::uint64_t, std::string>> rows, problems;
  warc::Summary summary;
};

Archive read_archive(std::string_view file, const warc::Options& options, std::size_t read_size) {
  warc::ByteSource source = [rest = file, read_size](std::span<char> room) mutable {
    const std::size_t size = rest.copy(room.data(), std::min(room.size(), read_size));
    rest.remove_prefix(size);
    return size;
  };
  warc::Reader reader({{"a", [&source] { return source; }}}, options);
  Archive archive;
  while (const warc::Batch* batch = reader.next()) {
    std::string_view rest = batch->bytes.view();
    for (const warc::Row& row : batch->rows) {
      archive.rows.emplace_back(row.offset, rest.substr(0, row.text_size));
      rest.remove_prefix(row.text_size);
      require(is_utf8(row.url) && is_utf8(row.record_id) && is_utf8(row.date) && is_utf8(row.content_type));
    }
    for (; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
      const auto row = nlohmann::json::parse(rest.substr(0, rest.find('\n')));
      archive.rows.emplace_back(row["offset"], row["text"]);
    }
    for (const Finding& problem : batch->problems) archive.problems.emplace_back(problem.range.begin, problem.message);
    archive.summary += batch->summary;
  }
  require(archive.summary.rows == archive.rows.size() && archive.summary.problems == archive.problems.size());
  require(std::ranges::is_sorted(archive.rows, {}, [](const auto& row) { return row.first; }));
  require(archive.rows.empty() || archive.rows.back().first < file.size());
  return archive;
}

void warc_files(FuzzInput input) {
  const Pack pack = packs[input.number(3)];
  const std::string_view document = input.document().substr(0, 60'000);
  std::string file = pack_pieces(pack, document, input.flag() ? 60'000 : 1 + input.number(256));
  if (!file.empty() && input.number(4) == 0) file.erase(input.number(256) * file.size() / 256, 1 + input.number(32));
  // Only a long file is shared out among threads.
  if (input.number(64) == 0) file = pack(warc_record(std::string(60'000, 'a'), "request")) + file;
  if (file.size() > 60'000) file += file + file + file + file;

  const std::size_t max_size = input.flag() ? 1 << 20 : 1 + input.number(256);
  const Archive rows = read_archive(file, {.max_size = max_size, .threads = 1}, file.size());
  const Archive lines =
      read_archive(file, {.max_size = max_size, .threads = 2, .json_lines = true}, 1 + input.number(256));
  require(rows.rows == lines.rows && rows.problems == lines.problems && rows.summary.skipped == lines.summary.skipped);
}

// Whatever a record holds, it is one record; and whatever follows it, it is read.
void warc_framing(FuzzInput input) {
  const Pack pack = packs[input.number(3)];
  const std::string_view document = input.document().substr(0, 60'000);
  const std::string first = pack(warc_record("first")), last = pack(warc_record("last"));
  const std::string middle =
      pack_pieces(pack, warc_record(document, "response"), input.flag() ? 65'000 : 1 + input.number(256));
  const Archive sound = read_archive(first + middle + last, {.threads = 1}, 4096);
  require(sound.problems.empty() && sound.summary.records() == 3 && sound.rows.back().second == "last");
  require(read_archive(first + std::string(document), {.threads = 1}, 4096).rows.at(0).second == "first");
}

void http_bodies(FuzzInput input) {
  const std::string_view document = input.document().substr(0, 60'000);
  const std::size_t limit = input.flag() ? 1 << 16 : 1 + input.number(256);
  warc::BodyReader bodies;
  if (const auto response = warc::read_response(document)) {
    const warc::Body body = bodies.read(*response, input.up_to(warc::Extent::oversized), limit);
    require(body.bytes.size() <= limit && (body.cut || !body.oversized));
    const warc::TextOptions options{.source = {.trust = input.up_to(Trust::bytes)}};
    warc::TextDecoder texts(options);
    const warc::Text text = texts.decode(body.bytes, response->content_type, "http://a.jp/");
    require(is_utf8(text.utf8));
    if (!text.decision.binary) {
      require(text.utf8 == decode(body.bytes, text.decision.encoding).text);
    }
  }

  // A body that is compressed itself would be inflated too.
  if (document.starts_with("\x1F\x8B") || document.starts_with("\x28\xB5")) return;
  const std::string coded = pack_pieces(packs[input.number(3)], document, 1 + input.number(256));
  const std::string block = "HTTP/1.1 200\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n" +
                            pack_pieces(http_chunk, coded, 1 + input.number(255)) + "0\r\n\r\n";
  const warc::Body body = bodies.read(warc::read_response(block).value(), warc::Extent::whole, limit);
  require(body.bytes == document.substr(0, limit) && body.cut == (document.size() > limit) && !body.corrupt);
}

}  // namespace

std::vector<FuzzTarget> warc_targets() {
  const std::string head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=koi8-r\r\n";
  const std::string page = "<meta charset=big5>\xF0\xD2\xC9\xD7\xC5\xD4", coding = head + "Content-Encoding: ";
  const std::vector<std::string> responses = {
      "HTTP/1.1 100 Continue\n\n" + head + "Content-Length: 25\r\n\r\n\r\n" + page,
      head + "Transfer-Encoding: gzip,\r\n chunked\r\n\r\n" + http_chunk(gzip_member(page)) + "0;a\r\nB: c\r\n\r\n",
      coding + "zstd\r\n\r\n" + zstd_frame(page),
      coding + "deflate\r\n\r\n\x78\x9C\x4B\x4C\x84\x03\x00\x14\xE1\x03\xCB"s,
      coding + "br\r\n\r\n\x0B\x01\x80<p>\x03",
      "HTTP/1.0 404\nContent-Type: application/xml\n\n\xFF\xFE<\0a\0>\0"s,
  };
  std::vector<std::string> files = {
      "filedesc://a.arc 0.0.0.0 20080430204825 text/plain 2\n1\n\nhttp://a/ b 192.0.2.1 200804302048 no-type 4\n<p>a\n",
      "WARC/0.17\nWARC-Type: conversion\nWARC-Truncated: length\nContent-Length: 999999999\n\na\n\n" + warc_record("b"),
      "\x5D\x2A\x4D\x18\x04\0\0\0WARC"s + zstd_frame(warc_record(page)),
      "\x04\x22\x4D\x18\x60\x40\x82"s + little_endian(warc_record(page).size() | 1U << 31, 4) + warc_record(page) +
          little_endian(0, 4),
      gzip_member(warc_record(page)) + gzip_member(warc_record(warc_record(page))),
  };
  for (const std::string& response : responses) files.push_back(warc_record(response, "response") + warc_record(page));
  return {
      {"warc_files", warc_files, files},
      {"warc_framing", warc_framing, files},
      {"http_bodies", http_bodies, responses},
  };
}

}  // namespace charsift::test
