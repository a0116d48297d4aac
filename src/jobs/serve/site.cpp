#include "jobs/serve/site.hpp"

#include <fmt/chrono.h>

#include <ctime>
#include <utility>

#include "base/ascii.hpp"
#include "charsift/percent.hpp"
#include "jobs/serve/representation.hpp"
#include "jobs/warc/fields.hpp"
#include "os/file_system.hpp"
#include "syntax/file_types.hpp"

namespace charsift::net {
namespace {

// Such as `.git` and `.htpasswd`, and `..` too. `path` starts with a slash.
bool is_hidden(std::string_view path) {
  if (path.starts_with("/.well-known/")) path.remove_prefix(2);
  return path.find("/.") != std::string_view::npos;
}

// Its source can hold passwords, and so can that of a copy such as `a.php.bak` or `a.php~`. `a.php.html` is a page.
bool is_program(std::string_view path) {
  const auto decides = [](const FileType& type) { return type.is_program || !type.media_type.empty(); };
  return last_file_type(trim_end(path.substr(path.rfind('/') + 1), "~"), decides).is_program;
}

// The address is relative, so that it holds behind a proxy and cannot lead to another host.
Response redirect_into(std::string_view folder, std::string_view query) {
  constexpr std::size_t longest_query = 16 << 10;  // Escaped, it still fits in a header field.
  if (query.size() > longest_query) return plain_response(414, "The query is too long for a redirect.");
  Response response = plain_response(301, "This is a folder.");
  response.headers.emplace_back("Location", "./" + percent_encode(folder.substr(folder.rfind('/') + 1)) + '/' +
                                                percent_encode(query, {.set = PercentSet::query}));
  return response;
}

std::string joined_header(const Request& request, std::string_view wanted) {
  std::string joined;
  for (const auto& [name, value] : request.headers) {
    if (equals_any_case(name, wanted)) joined.append(joined.empty() ? "" : ", ").append(value);
  }
  return joined;
}

// https://www.rfc-editor.org/rfc/rfc9112#section-3.2.2
std::string path_and_query(std::string_view target) {
  if (!starts_with_any_case(target, "http://") && !starts_with_any_case(target, "https://")) return std::string(target);
  target.remove_prefix(target.find("//") + 2);
  take_until(target, "/?");
  return (target.starts_with('/') ? "" : "/") + std::string(target);
}

// Narrows a file to one range of bytes. A server may always send the whole instead, and does for any other request.
// https://www.rfc-editor.org/rfc/rfc9110#section-14.2
void apply_range(const Request& request, Response& response) {
  const std::uint64_t size = response.file_range.size();
  if (size == 0) return;
  response.headers.emplace_back("Accept-Ranges", "bytes");
  const std::string header = lowercase(joined_header(request, "Range"));
  std::string_view range = header;
  // No validator is ever sent, so none that `If-Range` has can match.
  if (request.method != "GET" || !take_prefix(range, "bytes=") || !joined_header(request, "If-Range").empty()) return;
  const std::string_view first_text = take_until(range, "-");
  if (!take_prefix(range, "-")) return;
  const auto first = warc::read_number(first_text), last = warc::read_number(range);
  ByteRange part;
  if (first && (last || range.empty())) part = {*first, std::min(last.value_or(size), size - 1) + 1};
  if (first_text.empty() && last) part = {size - std::min(*last, size), size};
  if (part.begin >= part.end) return;
  response.status = 206;
  response.file_range = part;
  response.headers.emplace_back("Content-Range", fmt::format("bytes {}-{}/{}", part.begin, part.end - 1, size));
}

}  // namespace

Site::Site(const std::string& folder, SniffOptions source)
    : root_(os::real_path(folder + "/.").value_or("")), source_(std::move(source)) {
  if (root_.empty() || folder.empty()) throw os::Error(folder, "serve");
  if (!root_.ends_with('/')) root_ += '/';
}

std::optional<os::File> Site::open(const std::string& path) const {
  const std::string real = os::real_path(root_ + path).value_or("");
  if (!(real + '/').starts_with(root_)) return std::nullopt;
  const std::string_view rest = std::string_view(real).substr(root_.size() - 1);
  if (is_hidden(std::string(rest) + '/') || is_program(rest)) return std::nullopt;
  // A link may have taken a folder's place since the path was resolved.
  return os::File::open_below(root_, rest, path);
}

Response Site::respond_to_get(const Request& request) const {
  const std::string target = path_and_query(request.target);
  std::string_view query = target;
  std::string path = percent_decode(take_until(query, "?"));
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return plain_response(400, "This is not a path.");
  if (is_program(path)) return plain_response(403, "Programs are neither run nor shown.");

  std::optional<os::File> file = is_hidden(path) ? std::nullopt : open(path);
  if (file && file->status().type == os::NodeType::folder) {
    if (!path.ends_with('/')) return redirect_into(path, query);
    file.reset();
    for (const char* index : {"index.html", "index.htm", "index.xhtml", "index.shtml"}) {
      if (auto found = file ? std::nullopt : open(path + index)) file.emplace(std::move(*found));
    }
  }
  if (!file || file->status().type != os::NodeType::file) return plain_response(404, "There is no such file.");
  Response response = represent(std::move(*file), source_, joined_header(request, "Accept-Charset"));
  apply_range(request, response);
  return response;
}

Response Site::respond(const Request& request) const {
  Response response;
  if (request.method.empty()) {
    response = plain_response(400, "This is not an HTTP request.");
  } else if (request.method != "GET" && request.method != "HEAD") {
    response = plain_response(405, "Only GET and HEAD are served.");
    response.headers.emplace_back("Allow", "GET, HEAD");
  } else {
    try {
      response = respond_to_get(request);
    } catch (const std::exception& error) {
      response = plain_response(500, error.what());
    }
  }
  response.headers.emplace_back("Date", fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr))));
  return response;
}

}  // namespace charsift::net
