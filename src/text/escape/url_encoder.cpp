#include <algorithm>
#include <utility>

#include "base/drain.hpp"
#include "base/hex.hpp"
#include "base/quote.hpp"
#include "charsift/escape.hpp"
#include "charsift/url.hpp"

namespace charsift {
namespace {

// More than any scheme and authority need; also the longest run of blanks that is dropped from the end.
constexpr std::size_t max_held = 8192;
constexpr std::string_view blanks = " \t";

std::string_view scheme_of(std::string_view url) noexcept {
  const auto is_scheme_byte = [](char c) { return is_alnum(c) || c == '+' || c == '-' || c == '.'; };
  const std::size_t size = std::ranges::find_if_not(url, is_scheme_byte) - url.begin();
  return url.substr(size).starts_with(':') && is_alpha(url[0]) ? url.substr(0, size) : "";
}

}  // namespace

UrlEncoder::UrlEncoder(UrlOptions options) : options_{url_encoding(options.encoding), options.href} {}

void UrlEncoder::start(Part part, PercentOptions options) {
  part_ = part;
  encoder_ = PercentEncoder(options);
  fed_ = 0;
}

// Encodes the first `size` bytes of `text_`.
void UrlEncoder::encode(std::size_t size, bool ends_part) {
  std::string encoded;
  const auto feed = [&](std::string_view text, std::size_t source_size, bool last) {
    const std::uint64_t known = encoder_.faults().count, shift = offset_ - fed_;
    offset_ += source_size;
    fed_ += text.size();
    run_appending(encoder_, text, encoded, last);
    const Faults faults = encoder_.faults();
    if (faults.count == known) return;
    if (faults_.count == 0) faults_.first = {faults.first.begin + shift, faults.first.end + shift};
    faults_.last = {faults.last.begin + shift, faults.last.end + shift};
    faults_.count += faults.count - known;
  };
  const std::string_view text = text_;
  std::size_t done = 0;
  for (std::size_t at = text.find('%'); at < size; at = text.find('%', at + 1)) {
    if (starts_with_escape(text.substr(at))) continue;
    feed(text.substr(done, at + 1 - done), at + 1 - done, false);
    feed("25", 0, false);
    done = at + 1;
  }
  feed(text.substr(done, size - done), size - done, ends_part);
  text_.erase(0, size);
  // Browsers let these pass, but no valid URL has them. In an address, parentheses would start a comment.
  const std::string_view invalid = !options_.href ? "" : part_ < Part::query ? "\\`^|" : "\\`";
  const std::string_view in_address = is_mailto_ && part_ < Part::query ? "()[]" : "";
  if (!invalid.empty() || !in_address.empty()) {
    for (const char c : std::exchange(encoded, {})) {
      const bool escapes = invalid.find(c) != std::string_view::npos || in_address.find(c) != std::string_view::npos;
      escapes ? encoded.append("%").append(hex_bytes({&c, 1})) : encoded += c;
    }
  }
  backlog_.bytes += options_.href ? escape(encoded, {.context = Context::attribute}).text : encoded;
}

// `text_` holds the scheme, the authority and the start of the path; leaves only the last.
void UrlEncoder::end_head() {
  const std::string scheme = lowercase(scheme_of(text_));
  is_mailto_ = scheme == "mailto";
  const bool legacy = scheme.empty() || scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "file";
  const bool special = legacy || scheme == "ws" || scheme == "wss";
  query_ = {special ? PercentSet::special_query : PercentSet::query, legacy ? options_.encoding : Encoding::utf_8};

  // Delimiters and the host have no set of their own. This one takes only what no URL may hold.
  const auto encode_as = [this](std::size_t size, PercentSet set = PercentSet::fragment) {
    start(Part::path, {set});
    encode(size, true);
  };
  encode_as(scheme.empty() ? 0 : scheme.size() + 1);
  const bool opaque = !special && !text_.starts_with('/');
  if (text_.starts_with("//")) {
    encode_as(2);
    const auto authority_size = [&] { return std::min(text_.find_first_of(special ? "/\\" : "/"), text_.size()); };
    if (const std::size_t at = text_.rfind('@', authority_size()); at != std::string::npos) {
      const std::size_t colon = text_.find(':');
      encode_as(std::min(colon, at), PercentSet::userinfo);
      if (colon < at) {
        encode_as(1);
        encode_as(at - colon - 1, PercentSet::userinfo);
      }
    }
    encode_as(authority_size());
    if (options_.href && text_.starts_with('\\')) text_[0] = '/';  // Escaped, it would be part of the host.
  }
  start(Part::path, {opaque ? PercentSet::fragment : PercentSet::path});
}

void UrlEncoder::end_url() {
  const std::size_t kept = trim_end(text_, blanks).size();
  const std::size_t dropped = text_.size() - kept;
  text_.resize(kept);
  if (part_ == Part::head) end_head();
  encode(text_.size(), true);
  offset_ += dropped;
  part_ = Part::head;
}

void UrlEncoder::take(char byte) {
  const bool ends_line = byte == '\n' || byte == '\r';
  if (ends_line || (byte == '#' && part_ != Part::fragment) || (byte == '?' && part_ < Part::query)) {
    if (ends_line) {
      end_url();
    } else {
      if (part_ == Part::head) end_head();
      encode(text_.size(), true);
      byte == '?' ? start(Part::query, query_) : start(Part::fragment, {PercentSet::fragment});
    }
    backlog_.bytes += byte;
    ++offset_;
  } else if (part_ == Part::head && text_.empty() && blanks.find(byte) != std::string_view::npos) {
    ++offset_;
  } else {
    text_ += byte;
    if (text_.size() < 2 * max_held) return;
    if (part_ == Part::head) end_head();
    if (text_.size() > max_held) encode(text_.size() - max_held, false);
  }
}

Progress UrlEncoder::run(std::string_view in, std::span<char> out, bool last) {
  std::size_t read = 0, written = 0;
  while (backlog_.drain(out, written)) {
    while (read < in.size() && backlog_.bytes.empty()) take(in[read++]);
    if (!backlog_.bytes.empty()) continue;
    if (!last || (part_ == Part::head && text_.empty())) return {Status::input_empty, read, written};
    end_url();
  }
  return {Status::output_full, read, written};
}

std::string encode_url(std::string_view url, UrlOptions options) { return run_all(UrlEncoder(options), url).text; }

}  // namespace charsift
