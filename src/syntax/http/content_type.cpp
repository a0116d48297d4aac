#include "charsift/content_type.hpp"

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "syntax/http/token.hpp"

namespace charsift {
namespace {

constexpr std::string_view http_space = "\t\n\r ";

// As `take_until`, which makes a call for every byte; this is on the path of every page.
template <char... stops>
std::string_view take_before(std::string_view& text) {
  const std::string_view taken(text.begin(), std::ranges::find_if(text, [](char c) { return ((c == stops) || ...); }));
  text.remove_prefix(taken.size());
  return taken;
}

bool is_quotable(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c == '\t' || (c >= 0x20 && c != 0x7F); });
}

// https://fetch.spec.whatwg.org/#collect-an-http-quoted-string, from just after the opening quote.
std::string take_quoted(std::string_view& text) {
  std::string value;
  while (true) {
    value += take_before<'"', '\\'>(text);
    if (!take_prefix(text, "\\")) break;
    if (text.empty()) return value + '\\';
    value += text.front();
    text.remove_prefix(1);
  }
  take_prefix(text, "\"");
  return value;
}

// Removes and returns the text before the first comma that is outside quotes.
std::string_view take_list_item(std::string_view& header) {
  const std::string_view all = header;
  for (take_before<'"', ','>(header); take_prefix(header, "\""); take_before<'"', ','>(header)) take_quoted(header);
  return all.substr(0, all.size() - header.size());
}

}  // namespace

std::optional<std::string_view> MimeType::parameter(std::string_view name) const noexcept {
  for (const auto& [key, value] : parameters) {
    if (key == name) return value;
  }
  return std::nullopt;
}

// https://mimesniff.spec.whatwg.org/#serialize-a-mime-type
std::string MimeType::serialize() const {
  std::string text = type + '/' + subtype;
  for (const auto& [key, value] : parameters) {
    text += ';' + key + '=';
    if (is_token(value)) {
      text += value;
      continue;
    }
    text += '"';
    for (const char c : value) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
    text += '"';
  }
  return text;
}

// https://mimesniff.spec.whatwg.org/#parse-a-mime-type
std::optional<MimeType> parse_mime_type(std::string_view value) {
  std::string_view rest = trim(value, http_space);
  MimeType mime{.type = lowercase(take_before<'/'>(rest))};
  take_prefix(rest, "/");
  mime.subtype = lowercase(trim_end(take_before<';'>(rest), http_space));
  if (!is_token(mime.type) || !is_token(mime.subtype)) return std::nullopt;

  std::set<std::string> later_names;  // Most types have at most one parameter, and then this allocates nothing.
  while (take_prefix(rest, ";")) {
    rest = trim_start(rest, http_space);
    std::string name = lowercase(take_before<';', '='>(rest));
    if (!take_prefix(rest, "=")) continue;
    std::string text;
    if (take_prefix(rest, "\"")) {
      text = take_quoted(rest);
      take_before<';'>(rest);
    } else {
      text = trim_end(take_before<';'>(rest), http_space);
      if (text.empty()) continue;
    }
    if (!is_token(name) || !is_quotable(text)) continue;
    if (mime.parameters.empty() || (name != mime.parameters[0].first && later_names.insert(name).second)) {
      mime.parameters.emplace_back(std::move(name), std::move(text));
    }
  }
  return mime;
}

// https://fetch.spec.whatwg.org/#concept-header-extract-mime-type
std::optional<MimeType> parse_content_type(std::string_view header) {
  std::optional<MimeType> result;
  std::optional<std::string> charset;  // Of the first value in the latest run of one type.
  bool inherits = false;
  do {
    auto mime = parse_mime_type(take_list_item(header));
    if (!mime || (mime->type == "*" && mime->subtype == "*")) continue;
    inherits = result && result->type == mime->type && result->subtype == mime->subtype;
    if (!inherits) charset = mime->parameter("charset");
    result = std::move(mime);
  } while (take_prefix(header, ","));
  if (inherits && charset && !result->parameter("charset")) result->parameters.emplace_back("charset", *charset);
  return result;
}

}  // namespace charsift
