#include "syntax/php_tokens.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "syntax/server_code.hpp"

namespace charsift::php {
namespace {

constexpr bool is_word_byte(char c) { return is_alnum(c) || c == '_' || c == '$' || (c & 0x80) != 0; }

}  // namespace

void tokenize(std::string_view block, std::vector<Token>& tokens) {
  markup::CodeReader reader(markup::ServerCode::php);
  bool in_word = false;
  for (std::size_t at = 0; at < block.size(); ++at) {
    const bool was_string = reader.in_string(), was_comment = reader.in_comment();
    const std::string_view byte = block.substr(at, 1);
    reader.take(byte);
    const bool is_code = !was_string && !was_comment && !reader.in_string() && !reader.in_comment();
    const bool is_word = is_code && is_word_byte(byte[0]);
    if ((was_string && reader.in_string()) || (is_word && in_word)) {
      std::string_view& text = tokens.back().text;
      text = {text.data(), text.size() + 1};
    } else if (reader.in_string()) {
      tokens.push_back({Token::Type::string, block.substr(at + 1, 0)});
    } else if (is_word || (is_code && !is_space(byte[0])) || (was_string && byte == ")")) {
      tokens.push_back({is_word ? Token::Type::word : Token::Type::mark, byte});
    } else if (!was_comment && reader.in_comment() && byte != "#") {
      tokens.pop_back();  // The comment's first slash.
    }
    in_word = is_word;
  }
  tokens.push_back({Token::Type::mark, ";"});
}

bool is_call(Tokens tokens, std::size_t at) {
  if (tokens[at].type != Token::Type::word || at + 1 >= tokens.size() || tokens[at + 1].text != "(") return false;
  if (at < 2) return true;
  const std::string_view previous = tokens[at - 1].text, earlier = tokens[at - 2].text;
  return !(previous == ">" && earlier == "-") && !(previous == ":" && earlier == ":") &&
         !equals_any_case(previous, "function");
}

Tokens argument(Tokens tokens, std::size_t at, std::size_t index) {
  constexpr std::size_t reach = 400;
  std::size_t begin = at + 2, depth = 0;
  for (std::size_t i = begin; i < std::min(tokens.size(), at + reach); ++i) {
    const char mark = tokens[i].type == Token::Type::mark ? tokens[i].text[0] : ' ';
    if (mark == '(' || mark == '[') {
      ++depth;
    } else if (depth > 0) {
      if (mark == ')' || mark == ']') --depth;
    } else if (mark == ',' || mark == ')') {
      if (index-- == 0) return tokens.subspan(begin, i - begin);
      if (mark == ')') break;
      begin = i + 1;
    }
  }
  return {};
}

}  // namespace charsift::php
