#include "jobs/warc/response.hpp"

#include "base/ascii.hpp"
#include "jobs/warc/fields.hpp"
#include "os/decompress.hpp"
#include "text/codec/bom.hpp"

namespace charsift::warc {
namespace {

bool starts_response(std::string_view bytes) { return starts_with_any_case(bytes, "HTTP/"); }

void join(std::string& list, std::string_view value) {
  value = trim(value);
  if (!list.empty() && !value.empty()) list += ", ";
  while (!value.empty()) {
    list += take_until(value, "\r\n");
    value = trim_start(value);
    if (!value.empty()) list += ' ';
  }
}

Response read_one(std::string_view block) {
  Response response;
  std::string_view line = take_until(block, "\n");
  take_prefix(block, "\n");
  take_until(line, " \t");
  line = trim_start(line);
  if (const auto status = read_number(line.substr(0, 3))) response.status = static_cast<std::uint16_t>(*status);

  const auto size = read_fields(block.substr(0, max_header_size), [&](std::string_view name, std::string_view value) {
    if (equals_any_case(name, "Content-Type")) join(response.content_type, value);
    if (equals_any_case(name, "Content-Encoding")) join(response.content_codings, value);
    if (equals_any_case(name, "Transfer-Encoding")) join(response.transfer_codings, value);
    if (equals_any_case(name, "Content-Range")) join(response.content_range, value);
    if (equals_any_case(name, "Content-Length")) response.content_length = read_number(value);
  });
  response.head_is_whole = size.has_value();
  if (size) response.body = block.substr(*size);
  return response;
}

// Common Crawl's CC-MAIN-2018-34 has one CR LF too many in front of each body.
bool has_extra_line(const Response& response) {
  std::string_view rest = response.body;
  if (!take_prefix(rest, "\r\n") || response.content_length == response.body.size()) return false;
  return response.content_length == rest.size() || codec::sniff_bom(rest, false) ||
         rest.starts_with(os::magic(os::Compression::gzip));
}

}  // namespace

bool Response::is_part() const {
  if (status != 206) return false;
  std::string_view range = content_range;
  if (!starts_with_any_case(range, "bytes 0-")) return true;
  range.remove_prefix(8);
  const auto last = read_number(take_until(range, "/"));
  return !last || !take_prefix(range, "/") || read_number(range) != *last + 1;
}

std::optional<Response> read_response(std::string_view block) {
  block = trim_start(block);
  if (!starts_response(block)) return std::nullopt;
  Response response = read_one(block);
  // Interim responses, such as 100 Continue and 103 Early Hints.
  while (response.status < 200 && starts_response(response.body)) response = read_one(response.body);
  if (has_extra_line(response)) response.body.remove_prefix(2);
  return response;
}

}  // namespace charsift::warc
