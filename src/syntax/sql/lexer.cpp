#include "syntax/sql/lexer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "base/hex.hpp"
#include "base/simd/scan.hpp"

namespace charsift::sql {
namespace {

constexpr std::size_t longest_dollar_tag = 128;

constexpr char char_at(std::string_view text, std::size_t at) noexcept { return at < text.size() ? text[at] : '\0'; }

constexpr bool is_in_word(char c) noexcept {
  return is_alnum(c) || c == '_' || c == '$' || c == '@' || !is_ascii(static_cast<std::uint8_t>(c));
}

/// The offset of the first of three bytes, or the size. Notes whether a byte before it is more than ASCII.
CHARSIFT_ALWAYS_INLINE inline std::size_t find_stop(std::string_view text, std::size_t at, char first, char second,
                                                    char third, Token& token) noexcept {
  // Most values are too short to repay a call of a vector kernel, so this reads a machine word at a time.
  if (std::endian::native == std::endian::little && token.leads == LeadBytes::none) {
    constexpr std::uint64_t ones = 0x0101010101010101, tops = 0x8080808080808080;
    std::uint64_t passed = 0;
    for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
      std::memcpy(&word, text.data() + at, sizeof word);
      // A borrow may also mark bytes behind the first match, but never one before it.
      const auto marks = [word](char wanted) {
        const std::uint64_t difference = word ^ ones * static_cast<std::uint8_t>(wanted);
        return (difference - ones) & ~difference;
      };
      if (const std::uint64_t found = (marks(first) | marks(second) | marks(third)) & tops) {
        token.has_non_ascii |= ((passed | (word & (found - 1) & ~found)) & tops) != 0;
        return at + static_cast<std::size_t>(std::countr_zero(found)) / 8;
      }
      passed |= word;
    }
    token.has_non_ascii |= (passed & tops) != 0;
  }
  for (; at < text.size() && text[at] != first && text[at] != second && text[at] != third; ++at) {
    if (is_ascii(byte_at(text, at))) continue;
    token.has_non_ascii = true;
    if (is_pair(text, at, token.leads)) ++at;
  }
  return at;
}

/// The offset behind a backslash and the byte that it escapes.
std::size_t skip_escape(std::string_view text, std::size_t at, Token& token) noexcept {
  const char escaped = char_at(text, at + 1);
  const bool gives_number = escaped == '2' || escaped == '3' || escaped == 'x' || to_lower(escaped) == 'u';
  token.has_escapes = true;
  token.has_non_ascii |=
      !is_ascii(static_cast<std::uint8_t>(escaped)) || (gives_number && token.quoting != Quoting::mysql);
  return std::min(at + 2, text.size());
}

Token make_token(TokenKind kind, std::size_t begin, std::size_t end) noexcept {
  return {.begin = static_cast<std::uint32_t>(begin), .end = static_cast<std::uint32_t>(end), .kind = kind};
}

/// A token without escapes. `end` is `npos` if its closer is missing.
Token verbatim_token(std::string_view text, TokenKind kind, std::size_t begin, std::size_t end,
                     std::size_t opener_size = 0, std::size_t closer_size = 0) noexcept {
  if (end == std::string_view::npos) return make_token(TokenKind::unterminated, begin, text.size());
  Token token = make_token(kind, begin, end + closer_size);
  token.opener_size = static_cast<std::uint8_t>(opener_size);
  token.closer_size = static_cast<std::uint8_t>(closer_size);
  token.has_non_ascii = simd::ascii_prefix(token.whole(text)) < token.end - token.begin;
  return token;
}

Token quoted_token(std::string_view text, TokenKind kind, std::size_t begin, std::size_t quote_at, Quoting quoting,
                   LeadBytes leads) noexcept {
  Token token = make_token(kind, begin, begin);
  const char quote = token.quote = text[quote_at];
  token.quoting = quoting;
  token.leads = leads;
  token.opener_size = static_cast<std::uint8_t>(quote_at + 1 - begin);
  token.closer_size = 1;
  const char escape = quoting == Quoting::mysql || quoting == Quoting::postgresql ? '\\' : quote;
  for (std::size_t at = quote_at + 1; (at = find_stop(text, at, quote, escape, escape, token)) < text.size();) {
    if (text[at] != quote) {
      at = skip_escape(text, at, token);
    } else if (char_at(text, at + 1) == quote) {
      token.has_escapes = true;
      at += 2;
    } else {
      token.end = static_cast<std::uint32_t>(at + 1);
      return token;
    }
  }
  return make_token(TokenKind::unterminated, begin, text.size());
}

Token string_token(std::string_view text, std::size_t begin, std::size_t quote_at, const LexerRules& rules) noexcept {
  const Quoting escaping = rules.dialect == Dialect::mysql ? Quoting::mysql : Quoting::postgresql;
  return quoted_token(text, TokenKind::string, begin, quote_at, rules.backslash_escapes ? escaping : Quoting::doubled,
                      rules.leads);
}

Token block_comment(std::string_view text, std::size_t begin, Dialect dialect) noexcept {
  const std::size_t mark = begin + (char_at(text, begin + 2) == 'M' ? 3 : 2);
  // No server has version 999999: mariadb-dump hides a command for its client behind it.
  if (dialect == Dialect::mysql && char_at(text, mark) == '!' && !text.substr(mark + 1).starts_with("999999")) {
    std::size_t end = mark + 1;
    while (end <= mark + 6 && is_digit(char_at(text, end))) ++end;
    return make_token(TokenKind::version_mark, begin, end);
  }
  for (std::size_t at = begin + 2, depth = 1; at + 1 < text.size(); ++at) {
    if (text[at] == '*' && text[at + 1] == '/') {
      if (--depth == 0) return verbatim_token(text, TokenKind::comment, begin, at, 2, 2);
      ++at;
    } else if (dialect == Dialect::postgresql && text[at] == '/' && text[at + 1] == '*') {
      ++depth, ++at;
    }
  }
  return make_token(TokenKind::unterminated, begin, text.size());
}

Token dollar_token(std::string_view text, std::size_t begin) noexcept {
  std::size_t last = begin + 1;
  while (last - begin < longest_dollar_tag && is_in_word(char_at(text, last)) && text[last] != '$') ++last;
  if (char_at(text, last) != '$' || is_digit(text[begin + 1])) return make_token(TokenKind::symbol, begin, begin + 1);
  const std::string_view tag = text.substr(begin, last + 1 - begin);
  return verbatim_token(text, TokenKind::string, begin, text.find(tag, last + 1), tag.size(), tag.size());
}

Token word_token(std::string_view text, std::size_t begin, const LexerRules& rules) noexcept {
  const char first = to_lower(text[begin]), second = char_at(text, begin + 1);
  if (second == '\'') {
    if (first == 'n') return string_token(text, begin, begin + 1, rules);
    if (first == 'x') return quoted_token(text, TokenKind::string, begin, begin + 1, Quoting::hex, rules.leads);
    if (first == 'e' && rules.dialect == Dialect::postgresql) {
      return quoted_token(text, TokenKind::string, begin, begin + 1, Quoting::postgresql, rules.leads);
    }
  }
  std::size_t at = begin;
  if (first == '0' && second == 'x' && rules.dialect == Dialect::mysql) {
    for (at += 2; is_hex_digit(char_at(text, at));) ++at;
    if (!is_in_word(char_at(text, at))) {
      Token token = make_token(TokenKind::string, begin, at);
      token.quoting = Quoting::hex;
      token.opener_size = 2;
      return token;
    }
  }
  Token token = make_token(TokenKind::word, begin, begin);
  // A delimiter such as $$ may touch a word.
  for (at = begin; at < text.size() && is_in_word(text[at]); ++at) {
    if (text[at] == rules.delimiter[0] && text.substr(at).starts_with(rules.delimiter)) break;
    if (is_ascii(byte_at(text, at))) continue;
    token.has_non_ascii = true;
    if (is_pair(text, at, rules.leads)) ++at;
  }
  token.end = static_cast<std::uint32_t>(at);
  return token;
}

}  // namespace

bool is_pair(std::string_view text, std::size_t at, LeadBytes leads) noexcept {
  if (leads == LeadBytes::none || at + 1 >= text.size()) return false;
  const std::uint8_t lead = byte_at(text, at), trail = byte_at(text, at + 1);
  const bool low_trail = in_range(trail, 0x40, 0x7E);
  if (leads == LeadBytes::gbk) return in_range(lead, 0x81, 0xFE) && (low_trail || in_range(trail, 0x80, 0xFE));
  if (leads == LeadBytes::big5) return in_range(lead, 0xA1, 0xF9) && (low_trail || in_range(trail, 0xA1, 0xFE));
  return (in_range(lead, 0x81, 0x9F) || in_range(lead, 0xE0, 0xFC)) && (low_trail || in_range(trail, 0x80, 0xFC));
}

std::size_t find_either(std::string_view text, char first, char second, LeadBytes leads) noexcept {
  Token scanned{.leads = leads};
  return find_stop(text, 0, first, second, second, scanned);
}

Token next_token(std::string_view text, std::size_t at, const LexerRules& rules) noexcept {
  while (at < text.size() && is_space(text[at])) ++at;
  if (at == text.size()) return make_token(TokenKind::end, at, at);
  const char first = text[at], second = char_at(text, at + 1);
  if (first == rules.delimiter[0] && text.substr(at).starts_with(rules.delimiter)) {
    return make_token(TokenKind::delimiter, at, at + rules.delimiter.size());
  }
  const bool is_mysql = rules.dialect == Dialect::mysql;
  switch (first) {
    case '\'':
      return string_token(text, at, at, rules);
    case '"':
      if (is_mysql && !rules.ansi_quotes) return string_token(text, at, at, rules);
      return quoted_token(text, TokenKind::name, at, at, Quoting::doubled, rules.leads);
    case '`':
      if (rules.dialect == Dialect::postgresql) break;
      return quoted_token(text, TokenKind::name, at, at, Quoting::doubled, rules.leads);
    case '[':
      if (rules.dialect != Dialect::sqlite) break;
      return verbatim_token(text, TokenKind::name, at, text.find(']', at), 1, 1);
    case '#':
      if (is_mysql) return rest_of_line(text, at);
      break;
    case '-':
      // In MySQL 1--1 is a sum, but its client takes any line that starts with two dashes for a comment.
      if (second != '-') break;
      if (is_mysql && at > 0 && text[at - 1] != '\n' && static_cast<std::uint8_t>(char_at(text, at + 2)) > ' ') break;
      return rest_of_line(text, at);
    case '/':
      if (second == '*') return block_comment(text, at, rules.dialect);
      break;
    case '*':
      if (!is_mysql || second != '/' || char_at(text, at + 2) == '*') break;
      return make_token(TokenKind::version_mark, at, at + 2);
    default:
      if (first == '$' && rules.dialect == Dialect::postgresql) return dollar_token(text, at);
      if (is_in_word(first)) return word_token(text, at, rules);
  }
  return make_token(TokenKind::symbol, at, at + 1);
}

Token next_copy_field(std::string_view text, std::size_t at, LeadBytes leads) noexcept {
  Token token = make_token(TokenKind::string, at, at);
  token.quoting = Quoting::copy;
  token.leads = leads;
  std::size_t unescaped_from = at;
  while ((at = find_stop(text, at, '\t', '\n', '\\', token)) < text.size() && text[at] == '\\') {
    unescaped_from = at = skip_escape(text, at, token);
  }
  if (at > unescaped_from && char_at(text, at) == '\n' && text[at - 1] == '\r') --at;
  token.end = static_cast<std::uint32_t>(at);
  return token;
}

Token rest_of_line(std::string_view text, std::size_t at) noexcept {
  std::size_t end = std::min(text.find('\n', at), text.size());
  if (end > at && text[end - 1] == '\r') --end;
  return verbatim_token(text, TokenKind::comment, at, end);
}

}  // namespace charsift::sql
