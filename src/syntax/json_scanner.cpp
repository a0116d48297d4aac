#include "syntax/json_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/ascii.hpp"

namespace charsift::json {
namespace {

/// Far more than parsers take. It bounds the memory.
constexpr std::size_t deepest_nesting = 10000;

/// The offset of the next quote, backslash or control character, or the size. Joins the bytes before it into `seen`.
std::size_t find_string_stop(std::string_view bytes, std::size_t at, std::uint64_t& seen) noexcept {
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (std::uint64_t word = 0; std::endian::native == std::endian::little && at + sizeof word <= bytes.size();) {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    // Subtracting borrows from the top bit of a byte that is a stop. Only later bytes can get one by mistake.
    const std::uint64_t stops =
        (((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ')) & ~word & ones << 7;
    if (stops != 0) {
      seen |= word & (stops ^ (stops - 1));
      return at + static_cast<std::size_t>(std::countr_zero(stops)) / 8;
    }
    seen |= word;
    at += sizeof word;
  }
  for (; at < bytes.size() && bytes[at] != '"' && bytes[at] != '\\' && byte_at(bytes, at) >= ' '; ++at) {
    seen |= byte_at(bytes, at);
  }
  return at;
}

/// Whether four bytes are ASCII from `0` on, and no backslash, as hexadecimal digits are.
bool are_digits(const char* bytes) noexcept {
  constexpr std::uint32_t ones = 0x01010101;
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return ((word | (word - ones * '0') | ((word ^ ones * '\\') - ones)) & ones << 7) == 0;
}

constexpr bool is_line_end(char c) noexcept { return c == '\n' || c == '\r'; }
constexpr bool is_in_word(char c) noexcept { return is_alnum(c) || c == '-' || c == '+' || c == '.'; }

bool is_literal(std::string_view word) noexcept {
  take_prefix(word, "-");
  if (word.empty()) return false;
  return is_digit(word[0]) || word == "true" || word == "false" || word == "null" || word == "NaN" ||
         word == "Infinity";
}

/// Whether a token that starts at `at` and does not end in the window is better left to the next one.
bool can_wait(std::string_view window, std::size_t at, bool last) noexcept { return !last && at >= window.size() / 2; }

}  // namespace

std::optional<Token> Scanner::next(std::string_view window, std::size_t& at, bool last) {
  while (at < window.size()) {
    if (inside_ != Inside::nothing) [[unlikely]] {
      if (inside_ == Inside::string) return read_string(window, at, last);
      if (inside_ == Inside::malformed) return skip_malformed(window, at, at);
      if (!skip_comment(window, at, last)) return std::nullopt;
      continue;
    }
    const char c = window[at];
    const bool starts_line = std::exchange(starts_line_, is_line_end(c));
    if (c == '"') return read_string(window, at, last);
    if (c == ' ' || c == '\t' || is_line_end(c) || c == '\x1E') {  // The last separates the values in RFC 7464.
      ++at;
      continue;
    }
    if (is_in_word(c)) {
      std::size_t end = at;
      while (end < window.size() && is_in_word(window[end])) ++end;
      if (end == window.size() && can_wait(window, at, last)) return std::nullopt;
      if (!is_literal(window.substr(at, end - at)) || !take_value()) return skip_malformed(window, at, end);
      at = end;
    } else if (c == '/') {
      const std::string_view opener = window.substr(at, 2);
      if (opener.size() < 2 && !last) return std::nullopt;
      if (opener != "//" && opener != "/*") return skip_malformed(window, at, at + 1);
      inside_ = opener == "//" ? Inside::line_comment : Inside::block_comment;
      at += 2;
    } else if (starts_line && (c == '{' || c == '[') && expected_ != Expected::value) {
      // A new line of JSON Lines, behind one that was cut short.
      const bool is_news = expected_ != Expected::anything;
      forget_brackets();
      if (is_news) return Token{Token::Kind::malformed, at, at};
    } else if (take_punctuation(c)) {
      ++at;
    } else {
      return skip_malformed(window, at, at + 1);
    }
  }
  return std::nullopt;
}

std::optional<Token> Scanner::read_string(std::string_view window, std::size_t& at, bool last) {
  const bool continues = inside_ == Inside::string;
  Token token{Token::Kind::string, continues ? at : at + 1, 0, objects_};
  std::uint64_t seen = 0;
  std::size_t end = token.begin;
  while ((end = find_string_stop(window, end, seen)) < window.size() && window[end] != '"') {
    if (is_line_end(window[end])) break;
    const bool is_backslash = window[end++] == '\\';
    if (!is_backslash || end == window.size() || is_line_end(window[end])) continue;
    token.has_unicode |= window[end++] == 'u';
    // Escapes often come in a row.
    while (end + 6 <= window.size() && window[end + 4] == '\\' && window[end + 5] == 'u' && are_digits(&window[end])) {
      token.has_unicode = true;
      end += 6;
    }
  }
  token.end = end;
  token.has_unicode |= (seen & 0x8080808080808080) != 0;
  if (end == window.size() && can_wait(window, at, last)) return std::nullopt;
  token.is_cut = end == window.size() && !last;
  if (!token.is_cut && (end == window.size() || window[end] != '"')) return skip_malformed(window, at, end);

  if (!continues) {
    const bool is_key = expected_ == Expected::key || (expected_ == Expected::anything && !open_.empty() &&
                                                       open_.back() == '{' && window.substr(end).starts_with("\":"));
    if (is_key) {
      expected_ = Expected::colon;
      token.is_first = !std::exchange(has_keys_, true);
      if (!token.is_cut) token.kind = Token::Kind::key;
    } else if (!take_value()) {
      return skip_malformed(window, at, end);
    }
  }
  inside_ = token.is_cut ? Inside::string : Inside::nothing;
  at = token.is_cut ? end : end + 1;
  return token;
}

bool Scanner::skip_comment(std::string_view window, std::size_t& at, bool last) {
  const bool is_block = inside_ == Inside::block_comment;
  const std::size_t end = is_block ? window.find("*/", at) : window.find_first_of("\r\n", at);
  if (end == window.npos) {
    at = last ? window.size() : window.size() - 1;  // The last byte may be the star.
    return false;
  }
  at = is_block ? end + 2 : end;
  inside_ = Inside::nothing;
  return true;
}

Token Scanner::skip_malformed(std::string_view window, std::size_t& at, std::size_t from) {
  const std::size_t begin = std::exchange(at, std::min(window.find_first_of("{[\r\n", from), window.size()));
  inside_ = at == window.size() ? Inside::malformed : Inside::nothing;
  expected_ = Expected::anything;
  return {Token::Kind::malformed, begin, at};
}

bool Scanner::take_punctuation(char c) {
  const bool in_object = !open_.empty() && open_.back() == '{';
  const auto expects = [this](Expected expected) { return expected_ == expected || expected_ == Expected::anything; };
  switch (c) {
    case ':':
      if (!in_object || !expects(Expected::colon)) return false;
      expected_ = Expected::value;
      return true;
    case ',':
      if (open_.empty() || !expects(Expected::comma)) return false;
      expected_ = in_object ? Expected::key : Expected::value;
      return true;
    case '{':
    case '[':
      if (!expects(Expected::value) || open_.size() == deepest_nesting) return false;
      open_.push_back(c);
      objects_ += c == '{' ? 1 : 0;
      has_keys_ = false;
      expected_ = c == '{' ? Expected::key : Expected::value;
      return true;
    case '}':
    case ']':
      if (open_.empty() || in_object != (c == '}')) return false;
      if (!expects(Expected::comma) && !expects(in_object ? Expected::key : Expected::value)) return false;
      open_.pop_back();
      objects_ -= in_object ? 1 : 0;
      has_keys_ = true;
      expected_ = open_.empty() ? Expected::value : Expected::comma;
      return true;
    default:
      return false;
  }
}

bool Scanner::take_value() noexcept {
  if (expected_ != Expected::value && expected_ != Expected::anything) return false;
  expected_ = open_.empty() ? Expected::value : Expected::comma;
  return true;
}

void Scanner::forget_brackets() noexcept {
  open_.clear();
  objects_ = 0;
  expected_ = Expected::value;
}

}  // namespace charsift::json
