#include <algorithm>
#include <charconv>
#include <utility>

#include "base/hex.hpp"
#include "charsift/url.hpp"

namespace charsift {
namespace {

// `data://host:port/,text` is a URL with an authority, which the URL parser may refuse.
bool has_valid_authority(std::string_view header) {
  if (!take_prefix(header, "//")) return true;
  std::string_view rest = take_until(header, "/?");
  const std::size_t at = rest.rfind('@');
  rest.remove_prefix(at + 1);
  if (rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
    rest.remove_prefix(rest.find(']') + 1);
  } else {
    const std::string_view host = take_until(rest, ":");
    if (host.find_first_of(std::string_view("\0 <>[\\]^|", 9)) != std::string_view::npos) return false;
    if (host.empty() && (!rest.empty() || at != std::string_view::npos)) return false;
  }
  if (rest.empty() || rest == ":") return true;
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), port);
  return rest[0] == ':' && error == std::errc() && end == rest.data() + rest.size();
}

constexpr unsigned base64_value(char c) noexcept {
  if (is_alpha(c)) return c <= 'Z' ? c - 'A' : c - 'a' + 26;
  return is_digit(c) ? c - '0' + 52 : c == '+' ? 62 : c == '/' ? 63 : 64;
}

}  // namespace

bool DataUrlDecoder::end_header() {
  const std::string whole = std::exchange(held_, {});
  if (!starts_with_any_case(whole, "data:")) return false;
  std::string_view rest = std::string_view(whole).substr(5);
  if (!has_valid_authority(rest)) return false;
  // The processor reads the URL as the parser wrote it back.
  std::string serialized = percent_encode(take_until(rest, "?"), {PercentSet::c0_control});
  serialized += percent_encode(rest, {PercentSet::query});

  std::string_view header = trim(serialized);
  const std::size_t semicolon = header.rfind(';');
  base64_ = semicolon != std::string_view::npos && equals_any_case(trim_start(header.substr(semicolon + 1)), "base64");
  if (base64_) header = header.substr(0, semicolon);
  type_ = parse_mime_type(std::string(header.starts_with(';') ? "text/plain" : "").append(header));
  if (!type_) type_ = MimeType{"text", "plain", {{"charset", "US-ASCII"}}};
  return true;
}

// https://infra.spec.whatwg.org/#forgiving-base64-decode
bool DataUrlDecoder::add_base64(char byte) {
  if (is_space(byte)) return true;
  if (byte == '=') return digits_ >= 2 && digits_ + ++padding_ <= 4;
  if (padding_ > 0 || base64_value(byte) == 64) return false;
  bits_ = bits_ << 6 | base64_value(byte);
  if (digits_ > 0) backlog_.bytes += static_cast<char>(bits_ >> (6 - 2 * digits_));
  digits_ = static_cast<std::uint8_t>((digits_ + 1) % 4);
  return true;
}

// Percent-decodes a byte at a time, so that a fault in the base64 has its true position.
bool DataUrlDecoder::add_body(std::string_view text, bool ends) {
  escape_ += text;
  std::string_view rest = escape_;
  while (!rest.empty() && (ends || rest[0] != '%' || rest.size() >= 3)) {
    const bool escaped = starts_with_escape(rest);
    const char byte = escaped ? escaped_byte(rest) : rest[0];
    rest.remove_prefix(escaped ? 3 : 1);
    if (!base64_) backlog_.bytes += byte;
    if (base64_ && !add_base64(byte)) return false;
  }
  escape_.erase(0, escape_.size() - rest.size());
  return !ends || (digits_ != 1 && (padding_ == 0 || digits_ + padding_ == 4));
}

// The URL parser drops tabs and line breaks, and blanks and controls at both ends.
bool DataUrlDecoder::take(char byte) {
  const bool blank = static_cast<std::uint8_t>(byte) <= ' ';
  if (byte == '\t' || byte == '\n' || byte == '\r' || (blank && !type_ && held_.empty())) return true;
  if (byte == '#') {
    finished_ = true;
    return type_ && add_body(held_, true);
  }
  if (!type_ && byte == ',') return end_header();
  held_ += byte;
  if (!type_ || blank) return held_.size() < max_held;
  const bool valid = add_body(held_, false);
  held_.clear();
  return valid;
}

Progress DataUrlDecoder::run(std::string_view in, std::span<char> out, bool last) {
  constexpr std::size_t batch = 4096;
  std::size_t read = 0, written = 0;
  while (backlog_.drain(out, written)) {
    if (std::exchange(failed_, false)) return {Status::malformed, read, written};
    if (finished_ || (read == in.size() && !last)) return {Status::input_empty, in.size(), written};
    if (read == in.size()) {
      finished_ = true;
      failed_ = !type_ || !add_body("", true);
    }
    for (; read < in.size() && !finished_ && !failed_ && backlog_.bytes.size() < batch; ++offset_)
      failed_ = !take(in[read++]);
    if (!failed_) continue;
    finished_ = true;
    faults_.add({offset_ - std::min<std::uint64_t>(offset_, 1), offset_});
  }
  return {Status::output_full, read, written};
}

std::optional<DataUrl> parse_data_url(std::string_view url) {
  DataUrlDecoder decoder;
  Result body = run_all(decoder, url);
  if (!body.ok()) return std::nullopt;
  return DataUrl{*decoder.type(), std::move(body.text)};
}

}  // namespace charsift
