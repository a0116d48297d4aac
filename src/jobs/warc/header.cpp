#include "jobs/warc/header.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "jobs/warc/fields.hpp"

namespace charsift::warc {
namespace {

constexpr std::string_view version_prefix = "WARC/", digits = "0123456789";

/// The size of the line `WARC/1.1` that `bytes` start with, or 0.
std::size_t version_size(std::string_view bytes) {
  std::string_view rest = bytes.substr(0, 32);
  if (!take_prefix(rest, version_prefix) || rest.size() < 4 || !is_digit(rest[0]) || rest[1] != '.') return 0;
  rest = trim_start(trim_start(rest.substr(2), digits), " \t\r");
  return rest.starts_with('\n') ? rest.data() + 1 - bytes.data() : 0;
}

bool starts_warc_record(std::string_view bytes) {
  const std::size_t size = version_size(bytes);
  if (size == 0) return false;
  const std::string_view field = bytes.substr(size, 64);
  const auto end = std::ranges::find_if_not(field, [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
  return end != field.begin() && end != field.end() && (*end == ':' || *end == ' ');
}

// Version 1 is `URL IP date type length`; version 2 has five more fields before the length. Real URLs and types hold
// spaces, so the address and date are the anchor.
std::optional<Header> read_arc_header(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 16);
  const auto scheme_end = std::ranges::find_if_not(start, is_alpha);
  if (scheme_end == start.begin() || scheme_end == start.end() || *scheme_end != ':') return std::nullopt;
  const std::size_t end = bytes.substr(0, record_start_size).find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view line = trim_end(bytes.substr(0, end));
  const std::size_t last_space = line.rfind(' ');
  const auto length = read_number(line.substr(last_space + 1));
  if (!length || last_space == std::string_view::npos) return std::nullopt;

  std::string_view rest = line.substr(0, last_space), address;
  take_until(rest, " ");
  while (take_prefix(rest, " ")) {
    const std::string_view word = take_until(rest, " ");
    if (!address.empty() && word.size() >= 12 && word.size() <= 17 && trim_start(word, digits).empty()) {
      rest = trim_start(rest);
      const std::string_view type = take_until(rest, " ");
      return Header{.dialect = Dialect::arc,
                    .size = end + 1,
                    .length = length,
                    .type = line.starts_with("filedesc:") ? "warcinfo" : "response",
                    .url = line.substr(0, address.data() - 1 - line.data()),
                    .date = word,
                    .content_type = type == "no-type" ? "" : type};
    }
    address = trim_start(word, "0123456789abcdefABCDEF.:-").empty() ? word : "";
  }
  return std::nullopt;
}

std::optional<Header> read_warc_header(std::string_view bytes, std::size_t version) {
  Header header;
  // A header that is cut short runs into the next one, which must not be taken for its rest.
  bool runs_on = false;
  const auto take = [&](std::string_view name, std::string_view value) {
    const auto is = [name](std::string_view wanted) { return equals_any_case(name, wanted); };
    const auto set_once = [&](std::string_view& field) {
      runs_on |= !field.empty() &&
                 find_record(bytes.substr(0, value.data() - bytes.data()), 1, Dialect::warc) != std::string_view::npos;
      field = trim(value);
    };
    if (runs_on) return;
    if (is("WARC-Type")) set_once(header.type);
    if (is("WARC-Record-ID")) set_once(header.record_id);
    if (is("WARC-Target-URI")) header.url = trim(value);
    if (is("WARC-Date")) header.date = trim(value);
    if (is("Content-Type")) header.content_type = trim(value);
    if (is("Content-Length")) header.length = read_number(value);
    if (is("WARC-Truncated") || is("WARC-Segment-Number")) header.partial = true;
  };
  const auto size = read_fields(bytes.substr(version, max_header_size), take);
  if (!size || runs_on) return std::nullopt;
  header.size = version + *size;
  // The grammar of WARC 1.0 asked for these brackets by mistake, and Wget obeyed.
  if (header.url.starts_with('<') && header.url.ends_with('>'))
    header.url = header.url.substr(1, header.url.size() - 2);
  return header;
}

}  // namespace

bool starts_record(std::string_view bytes) { return starts_warc_record(bytes) || read_arc_header(bytes); }

std::size_t find_record(std::string_view bytes, std::size_t from, std::optional<Dialect> dialect) {
  if (dialect == Dialect::warc) {
    std::size_t at = bytes.find(version_prefix, from);
    while (at != std::string_view::npos && !starts_warc_record(bytes.substr(at)))
      at = bytes.find(version_prefix, at + 1);
    return at;
  }
  for (std::size_t at = from; at < bytes.size();) {
    if ((at == 0 || bytes[at - 1] == '\n') && read_arc_header(bytes.substr(at))) return at;
    const std::size_t end = std::min(bytes.find('\n', at), bytes.size());
    // A version line may follow anything, but it ends its line.
    const std::size_t tail = std::max(at, end - std::min<std::size_t>(end, 32));
    const std::size_t version = dialect ? std::string_view::npos : bytes.substr(tail, end - tail).rfind(version_prefix);
    if (version != std::string_view::npos && starts_warc_record(bytes.substr(tail + version))) return tail + version;
    at = end + 1;
  }
  return std::string_view::npos;
}

std::optional<Header> read_header(std::string_view bytes) {
  const std::size_t version = version_size(bytes);
  return version > 0 ? read_warc_header(bytes, version) : read_arc_header(bytes);
}

bool may_become_header(std::string_view bytes) {
  if (version_size(bytes) == 0) return bytes.size() < record_start_size && bytes.find('\n') == std::string_view::npos;
  return bytes.size() < max_header_size && !read_fields(bytes, [](std::string_view, std::string_view) {});
}

}  // namespace charsift::warc
