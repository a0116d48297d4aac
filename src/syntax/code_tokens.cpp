#include "syntax/code_tokens.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/word_list.hpp"
#include "syntax/server_code.hpp"

namespace charsift::code {
namespace {

using Type = Token::Type;

constexpr bool is_word_byte(char c) { return is_alnum(c) || c == '_' || c == '$' || (c & 0x80) != 0; }

std::string_view take_bytes(std::string_view& rest, std::size_t size) {
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(taken.size());
  return taken;
}

std::string_view take_word(std::string_view& rest) {
  return take_bytes(rest, static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_byte) - rest.begin()));
}

// Takes all up to `end`, and that too.
std::string_view take_through(std::string_view& rest, std::string_view end) {
  const std::string_view taken = take_bytes(rest, rest.find(end));
  take_prefix(rest, end);
  return taken;
}

// Takes what the first byte opens, and returns the inside. Brackets nest.
std::string_view take_quoted(std::string_view& rest, bool ends_with_line = false) {
  constexpr std::string_view openers = "([{<", closers = ")]}>";
  const char open = rest[0], close = openers.find(open) == std::string_view::npos ? open : closers[openers.find(open)];
  std::size_t end = 1;
  for (std::size_t depth = 0; end < rest.size() && !(ends_with_line && (rest[end] == '\n' || rest[end] == '\r'));
       ++end) {
    if (rest[end] == '\\') {
      ++end;
    } else if (rest[end] == close) {
      if (depth-- == 0) break;
    } else if (rest[end] == open) {
      ++depth;
    }
  }
  return take_bytes(rest, end + 1).substr(1, end - 1);
}

void tokenize_php(std::string_view block, std::vector<Token>& tokens) {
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
      tokens.emplace_back(Type::string, block.substr(at + 1, 0), byte != "'");
    } else if (is_word || (is_code && !is_space(byte[0])) || (was_string && byte == ")")) {
      tokens.emplace_back(is_word ? Type::word : Type::mark, byte);
    } else if (!was_comment && reader.in_comment() && byte != "#") {
      tokens.pop_back();  // The comment's first slash.
    }
    in_word = is_word;
  }
}

void tokenize_c_like(std::string_view rest, std::vector<Token>& tokens) {
  while (!(rest = trim_start(rest)).empty()) {
    if (take_prefix(rest, "//")) {
      take_until(rest, "\r\n");
    } else if (take_prefix(rest, "/*")) {
      take_through(rest, "*/");
    } else if (take_prefix(rest, "@\"")) {
      tokens.emplace_back(Type::string, take_through(rest, "\""));
    } else if (rest[0] == '"' || rest[0] == '\'') {
      tokens.emplace_back(Type::string, take_quoted(rest, true));
    } else {
      tokens.push_back(is_word_byte(rest[0]) ? Token{Type::word, take_word(rest)}
                                             : Token{Type::mark, take_bytes(rest, 1)});
    }
  }
}

void tokenize_basic(std::string_view rest, std::vector<Token>& tokens) {
  while (!(rest = trim_start(rest, " \t")).empty()) {
    if (rest[0] == '\'' || starts_with_any_case(rest, "rem ")) {
      take_until(rest, "\r\n");
    } else if (rest[0] == '\r' || rest[0] == '\n' || rest[0] == ':') {
      rest = trim_start(rest, ":\r\n");
      tokens.emplace_back(Type::mark, ";");
    } else if (take_prefix(rest, "\"")) {
      // Two quotes stand for one.
      const char* begin = rest.data();
      do take_until(rest, "\"\r\n");
      while (take_prefix(rest, "\"\""));
      tokens.emplace_back(Type::string, std::string_view(begin, rest.data()));
      take_prefix(rest, "\"");
    } else if (!is_word_byte(rest[0])) {
      tokens.emplace_back(Type::mark, take_bytes(rest, 1));
    } else if (const std::string_view word = take_word(rest); word == "_") {
      rest = trim_start(rest);  // It continues the line.
    } else {
      tokens.emplace_back(Type::word, word);
    }
  }
}

// Only perl can parse Perl. This follows the usual ways of writing it:
// https://perldoc.perl.org/perlop#Quote-and-Quote-like-Operators
class PerlTokenizer {
 public:
  PerlTokenizer(std::string_view text, std::vector<Token>& tokens) : rest_(text), tokens_(tokens) {}

  void run() {
    while (!(rest_ = trim_start(rest_, " \t\r\f")).empty()) {
      if (take_prefix(rest_, "\n")) {
        start_line();
      } else if (rest_[0] == '#') {
        take_until(rest_, "\r\n");
      } else if (rest_[0] == '"' || rest_[0] == '\'' || rest_[0] == '`') {
        const bool interpolates = rest_[0] != '\'';
        tokens_.emplace_back(Type::string, take_quoted(rest_), interpolates);
      } else if (rest_[0] == '/' && expects_value()) {
        tokens_.emplace_back(Type::pattern, take_quoted(rest_, true));
      } else if (is_word_byte(rest_[0])) {
        add_word();
      } else if (!open_here_document()) {
        tokens_.emplace_back(Type::mark, take_bytes(rest_, rest_.starts_with("//") ? 2 : 1));
      }
    }
  }

 private:
  [[nodiscard]] bool follows(std::string_view marks) const { return !tokens_.empty() && tokens_.back().is(marks); }

  [[nodiscard]] bool expects_value() const {
    if (tokens_.empty()) return true;
    const Token& last = tokens_.back();
    if (last.is_word()) return is_among(last.text, "split if elsif unless while until and or not return grep map when");
    return last.type == Type::mark && !last.is(")]}");
  }

  // Each here-document's token stands where its `<<` does, and gets its text once that line has ended.
  void start_line() {
    for (const std::size_t index : std::exchange(here_documents_, {})) {
      const std::string_view body = rest_, label = tokens_[index].text;
      std::string_view line = rest_;
      while (!rest_.empty() && trim(line = take_through(rest_, "\n")) != label) line = rest_;
      tokens_[index].text = {body.data(), line.data()};
    }
    if (rest_.size() > 1 && rest_[0] == '=' && is_alpha(rest_[1])) take_through(rest_, "\n=cut");
  }

  bool open_here_document() {
    std::string_view rest = rest_;
    if (!take_prefix(rest, "<<")) return false;
    take_prefix(rest, "~");
    if (const std::string_view spaced = trim_start(rest, " \t"); spaced.starts_with('"') || spaced.starts_with('\''))
      rest = spaced;
    if (rest.empty() || !(is_alpha(rest[0]) || rest[0] == '_' || rest[0] == '"' || rest[0] == '\'')) return false;
    const bool interpolates = rest[0] != '\'';
    here_documents_.push_back(tokens_.size());
    tokens_.emplace_back(Type::string, is_word_byte(rest[0]) ? take_word(rest) : take_quoted(rest, true), interpolates);
    rest_ = rest;
    return true;
  }

  void add_word() {
    const char* begin = rest_.data();
    const bool has_sigil = rest_[0] == '$' || follows("&*@%");
    std::string_view word = take_word(rest_);
    // `$#list` and `$'` are variables, and `&jcode'convert` is the old way to write `&jcode::convert`.
    if (word == "$" && rest_.substr(0, 1).find_first_of("#'\"`/") == 0) rest_.remove_prefix(1);
    while (take_prefix(rest_, "::") || (has_sigil && rest_.size() > 1 && is_alpha(rest_[1]) && take_prefix(rest_, "'")))
      take_word(rest_);
    word = {begin, rest_.data()};
    if (word == "__END__" || word == "__DATA__")
      return tokens_.push_back({Type::string, take_bytes(rest_, rest_.size())});

    const std::string_view next = rest_.starts_with('#') ? rest_ : trim_start(rest_, " \t");
    const bool quotes = is_among(word, "q qq qw qx m qr s tr y") && word[0] >= 'a' && !has_sigil && !follows(">-") &&
                        !next.empty() && !is_word_byte(next[0]) && !is_space(next[0]) &&
                        std::string_view("=,;)}").find(next[0]) == std::string_view::npos;
    if (!quotes) return tokens_.push_back({Type::word, word});
    rest_ = next;
    const std::string_view inside = take_quoted(rest_);
    tokens_.emplace_back(is_among(word, "q qq qw qx") ? Type::string : Type::pattern, inside, word == "qq");
    if (!is_among(word, "s tr y") || rest_.empty()) return;
    // The replacement opens with the pattern's closing delimiter, unless that is a bracket.
    rest_ = rest_.data()[-1] == next[0] ? std::string_view(rest_.data() - 1, rest_.size() + 1) : trim_start(rest_);
    if (!rest_.empty()) take_quoted(rest_);
    take_word(rest_);
  }

  std::string_view rest_;
  std::vector<Token>& tokens_;
  std::vector<std::size_t> here_documents_;
};

constexpr std::size_t longest_expression = 400;

}  // namespace

void tokenize(std::string_view block, Syntax syntax, std::vector<Token>& tokens) {
  if (syntax == Syntax::php) tokenize_php(block, tokens);
  if (syntax == Syntax::perl) PerlTokenizer(block, tokens).run();
  if (syntax == Syntax::c_like) tokenize_c_like(block, tokens);
  if (syntax == Syntax::basic) tokenize_basic(block, tokens);
  tokens.emplace_back(Type::mark, ";");
}

bool is_call(Tokens tokens, std::size_t at) {
  if (!tokens[at].is_word() || at + 1 >= tokens.size() || !tokens[at + 1].is("(")) return false;
  if (at < 2) return true;
  const Token &previous = tokens[at - 1], &earlier = tokens[at - 2];
  return !(previous.is(">") && earlier.is("-")) && !(previous.is(":") && earlier.is(":")) &&
         !equals_any_case(previous.text, "function");
}

Tokens expression(Tokens tokens) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < std::min(tokens.size(), longest_expression); ++at) {
    const Token& token = tokens[at];
    const bool closes_block = token.is("?%") && at + 1 < tokens.size() && tokens[at + 1].is(">");
    if (token.is("([{")) {
      ++depth;
    } else if (depth > 0) {
      if (token.is(")]}")) --depth;
    } else if (token.is(",;)]}|") || closes_block || (token.is_word() && is_among(token.text, "or and if unless"))) {
      return tokens.first(at);
    }
  }
  return {};
}

Tokens argument(Tokens tokens, std::size_t at, std::size_t index) {
  tokens = tokens.subspan(at + 1, std::min(tokens.size() - at - 1, longest_expression));
  if (!tokens.empty() && tokens[0].is("(")) tokens = tokens.subspan(1);
  for (;; --index) {
    const Tokens found = expression(tokens);
    if (index == 0) return found;
    if (found.size() == tokens.size() || !tokens[found.size()].is(",")) return {};
    tokens = tokens.subspan(found.size() + 1);
  }
}

}  // namespace charsift::code
