#include "syntax/css_scanner.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/hex.hpp"
#include "base/utf8.hpp"

namespace charsift::markup {
namespace {

constexpr bool is_name_byte(char c) { return is_alnum(c) || c == '-' || c == '_' || (c & 0x80) != 0; }
constexpr bool is_newline(char c) { return c == '\n' || c == '\r' || c == '\f'; }

struct Escape {
  std::size_t size;
  char32_t number;  // Only of a hexadecimal one.
  bool hex;
};

// `text` starts with a backslash. https://drafts.csswg.org/css-syntax/#consume-escaped-code-point
Escape read_escape(std::string_view text) {
  Escape escape{1, 0, false};
  for (; escape.size < std::min<std::size_t>(text.size(), 7) && is_hex_digit(text[escape.size]); ++escape.size) {
    escape.number = escape.number * 16 + hex_value(text[escape.size]);
    escape.hex = true;
  }
  const std::string_view rest = text.substr(escape.size);
  if (!rest.empty() && (!escape.hex || is_space(rest[0]))) escape.size += rest.starts_with("\r\n") ? 2 : 1;
  return escape;
}

template <typename Predicate>
std::size_t end_of_run(std::string_view text, std::size_t at, Predicate continues) {
  while (at < text.size() && (text[at] == '\\' || continues(text[at]))) {
    at += text[at] == '\\' ? read_escape(text.substr(at)).size : 1;
  }
  return at;
}

// A line end closes a string that lacks its quote.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const std::size_t end = end_of_run(text, at + 1, [quote = text[at]](char c) { return c != quote && !is_newline(c); });
  return std::min(end + 1, text.size());
}

// `at` is behind `url(`. Without quotes, the address may hold what looks like a comment.
std::size_t end_of_bare_url(std::string_view text, std::size_t at) {
  const std::string_view rest = trim_start(text.substr(at));
  if (rest.starts_with('"') || rest.starts_with('\'')) return at;
  return end_of_run(text, at, [](char c) { return c != ')'; });
}

std::string_view unquoted(std::string_view string) {
  return string.substr(1, string.size() - (string.size() > 1 && string.back() == string.front() ? 2 : 1));
}

CssOutline::CharsetRule read_charset_rule(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of(";{}\r\n"), text.size());
  return {text.substr(0, text.substr(end).starts_with(';') ? end + 1 : end),
          trim(text.substr(0, end).substr(std::string_view("@charset").size()), " \t\"'")};
}

}  // namespace

CssOutline scan_css(std::string_view text) {
  CssOutline outline;
  // Only a `{` shows that what came before it was a selector, and not a colour or a number.
  std::size_t certain = 0;
  bool in_import = false, wants_url = false;
  const auto add_url = [&](std::string_view address) {
    if (std::exchange(wants_url, false)) outline.urls.push_back({address, std::exchange(in_import, false)});
  };
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    const char c = text[at];
    next = at + 1;
    if (is_name_byte(c) || c == '\\') {
      next = end_of_run(text, at, is_name_byte);
      if (next - at != 3 || !starts_with_any_case(text.substr(at), "url(")) continue;
      wants_url = true;
      next = end_of_bare_url(text, next + 1);
      if (next > at + 4) add_url(trim(text.substr(at + 4, next - at - 4)));
    } else if (c == '.' || c == '#') {
      next = end_of_run(text, next, is_name_byte);
      if (next - at > 1 && !is_digit(text[at + 1])) outline.selectors.push_back(text.substr(at, next - at));
    } else if (c == '"' || c == '\'') {
      next = end_of_string(text, at);
      add_url(unquoted(text.substr(at, next - at)));
    } else if (c == '/' && text.substr(next).starts_with('*')) {
      next = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    } else if (c == '@') {
      next = end_of_run(text, next, is_name_byte);
      wants_url = in_import = equals_any_case(text.substr(at, next - at), "@import");
      if (!equals_any_case(text.substr(at, next - at), "@charset")) continue;
      outline.charset_rules.push_back(read_charset_rule(text.substr(at)));
      next = at + outline.charset_rules.back().rule.size();
    } else if (c == '{') {
      certain = outline.selectors.size();
    } else if (c == ')') {
      wants_url = false;
    } else if (c == ';' || c == '}') {
      wants_url = in_import = false;
      outline.selectors.resize(certain);
    }
  }
  outline.selectors.resize(certain);
  return outline;
}

std::string unescape_css(std::string_view name) {
  std::string plain;
  while (plain += take_until(name, "\\"), !name.empty()) {
    const Escape escape = read_escape(name);
    if (escape.hex) {
      append_utf8(plain, escape.number != 0 && is_scalar_value(escape.number) ? escape.number : replacement_character);
    } else {
      plain += name.substr(1, escape.size - 1);
    }
    name.remove_prefix(escape.size);
  }
  return plain;
}

}  // namespace charsift::markup
