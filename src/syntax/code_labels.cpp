#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/word_list.hpp"
#include "syntax/code_outline.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::markup {
namespace {

class LabelFinder {
 public:
  LabelFinder(std::string_view text, Outline& outline) : text_(text), tokens_(outline.tokens), outline_(outline) {
    for (std::size_t at = 0; at + 3 < tokens_.size(); ++at) {
      if (is_any_of(tokens_[at].text, "header") && tokens_[at + 2].is_word() && is_mark(at + 3, ",)"))
        header_variables_.insert(tokens_[at + 2].text);
    }
  }

  void read_php(std::size_t at);
  void read_perl(std::size_t at);
  void read_page_code(std::size_t at);
  [[nodiscard]] bool sends_charset() const { return sends_charset_; }

 private:
  void add_php_header(code::Tokens value);
  void add_php_setting(std::size_t at);
  void add_completed(Label::Kind kind, std::size_t at);
  void add_printed(std::string_view string);
  void add_printed_header(std::size_t index);
  void add_cgi_header(std::size_t at);
  void add(Label::Kind kind, std::string_view label) {
    outline_.labels.push_back({kind, range_in(text_, label), {}, has_placeholder(label)});
    sends_charset_ = true;
  }
  void add_computed(std::string_view where) {
    outline_.computed_headers.push_back(range_in(text_, where).begin);
    sends_charset_ = true;
  }
  void add_missing(std::string_view behind, std::string_view addition) {
    outline_.missing_charsets.push_back({range_in(text_, behind).end, addition});
  }
  [[nodiscard]] bool is_mark(std::size_t at, std::string_view marks) const {
    return at < tokens_.size() && tokens_[at].is(marks);
  }

  std::string_view text_;
  code::Tokens tokens_;
  Outline& outline_;
  bool sends_charset_ = false;
  bool imports_header_ = false;                  // It has said `use CGI` with a list.
  std::size_t header_end_ = 0;                   // The token behind the latest call of CGI.pm's `header`.
  std::set<std::string_view> header_variables_;  // As in `header($line)`.
};

bool ends_before_value(std::string_view string) { return trim_end(string, " \\\"'").ends_with('='); }

bool names_encoding(code::Tokens value) {
  const std::string_view word = code::literal(value);
  // ISO-2022-JP is for a mail.
  return word.size() > 2 && !is_code_page(word) &&
         encoding_in_code(word).value_or(Encoding::iso_2022_jp) != Encoding::iso_2022_jp;
}

// The string at `at` leaves its charset to what follows: `'charset=' . 'gbk'`, `sprintf('charset=%s', 'gbk')`.
void LabelFinder::add_completed(Label::Kind kind, std::size_t at) {
  constexpr int most_arguments = 4;
  code::Tokens rest = tokens_.subspan(at + 1);
  if (ends_before_value(tokens_[at].text)) {
    if (rest[0].is(".,") && names_encoding(rest.subspan(1, 1))) return add(kind, rest[1].text);
  } else {
    for (int index = 0; index < most_arguments && rest[0].is(","); ++index) {
      const code::Tokens value = code::expression(rest.subspan(1));
      if (names_encoding(value)) return add(kind, value[0].text);
      rest = rest.subspan(1 + value.size());
    }
  }
  add_computed(tokens_[at].text);
}

void LabelFinder::read_php(std::size_t at) {
  const std::string_view word = tokens_[at].text;
  if (tokens_[at].is_string()) {
    add_printed(word);
  } else if (is_any_of(word, "header") && code::is_call(tokens_, at)) {
    add_php_header(code::argument(tokens_, at, 0));
  } else if (is_any_of(word, "ini_set", "ini_alter") && code::is_call(tokens_, at)) {
    add_php_setting(at);
  } else if (is_mark(at + 1, "=") && !is_mark(at + 2, "=>") && header_variables_.contains(word)) {
    add_php_header(code::expression(tokens_.subspan(at + 2)));
  }
}

void LabelFinder::add_php_header(code::Tokens value) {
  const auto first = std::ranges::find_if(value, &code::Token::is_string);
  if (first == value.end()) return;
  std::string_view field = first->text;
  if (text_.substr(0, range_in(text_, field).begin).ends_with("<<<")) take_until(field, "\n");
  if (!starts_with_any_case(trim_start(field), "content-type")) return;
  for (const code::Token& token : value) {
    if (!token.is_string()) continue;
    if (const auto label = charset_parameter(token.text); label && label != "%s") {
      add(Label::Kind::php_header, *label);
    } else if (label || ends_before_value(token.text)) {
      add_completed(Label::Kind::php_header, static_cast<std::size_t>(&token - tokens_.data()));
    }
  }
}

void LabelFinder::add_php_setting(std::size_t at) {
  const code::Tokens value = code::argument(tokens_, at, 1);
  if (code::literal(code::argument(tokens_, at, 0)) != "default_charset" || value.empty() || value[0].text.empty())
    return;
  value.size() == 1 && value[0].is_string() ? add(Label::Kind::php_default_charset, value[0].text)
                                            : add_computed(tokens_[at].text);
}

void LabelFinder::add_printed(std::string_view string) {
  for (take_until(string, "<"); take_prefix(string, "<"); take_until(string, "<")) {
    const bool is_meta = starts_with_any_case(string, "meta");
    if (!is_meta && !string.starts_with("?xml")) continue;
    std::string_view tag = trim_end(take_until(string, "<>"), "/");
    if (const auto label = is_meta ? charset_parameter(tag) : std::nullopt) {
      outline_.printed_labels.push_back(range_in(text_, *label));
    } else if (const std::size_t name = tag.find("encoding="); !is_meta && name != std::string_view::npos) {
      tag = trim_start(tag.substr(name + 9), "\\\"'");
      outline_.printed_labels.push_back(range_in(text_, take_until(tag, "\\\"'?")));
    }
  }
}

void LabelFinder::read_perl(std::size_t at) {
  const code::Token& token = tokens_[at];
  imports_header_ =
      imports_header_ || (token.text == "CGI" && at > 0 && tokens_[at - 1].text == "use" && !is_mark(at + 1, ";"));
  if (token.is_string()) {
    add_printed(token.text);
    add_printed_header(at);
  } else if (is_any_of(token.text, "header")) {
    add_cgi_header(at);
  }
  // CGI.pm's `-charset => 'koi8-r'`, `-encoding => 'koi8-r'` and `charset('koi8-r')`.
  const bool is_name = is_any_of(token.text, "-charset") || (is_any_of(token.text, "charset", "encoding") &&
                                                             (at < header_end_ || (at > 0 && is_mark(at - 1, "-"))));
  const bool is_key = is_name && is_mark(at + 1, "=") && is_mark(at + 2, ">");
  if (!is_key && !(is_name && is_mark(at + 1, ",")) && !(token.text == "charset" && is_mark(at + 1, "("))) return;
  const code::Tokens value = code::expression(tokens_.subspan(at + (is_key ? 3 : 2)));
  if (!value.empty())
    code::literal(value).empty() ? add_computed(token.text) : add(Label::Kind::code_charset, value[0].text);
}

// A mail has such a header too, but it is not HTML or XML, or else it is in a charset that no page has.
void LabelFinder::add_printed_header(std::size_t index) {
  const std::string_view string = tokens_[index].text;
  const bool ends_argument = !is_mark(index + 1, ".");
  if (starts_with_any_case(string, "content-type:") && (ends_before_value(string) || charset_parameter(string) == "%s"))
    return add_completed(Label::Kind::code_charset, index);
  const std::string lower = lowercase(string);
  for (std::size_t at = lower.find("text/"); at != std::string::npos; at = lower.find("text/", at + 1)) {
    const bool is_field = trim_end(std::string_view(lower).substr(0, at), " ").ends_with("content-type:");
    if (!is_field && at > 0) continue;
    std::string_view rest = string.substr(at, 100);
    const std::string_view value = take_until(rest, "\\\r\n");
    if (const auto label = charset_parameter(value)) {
      if (encoding_for_label(*label) != Encoding::iso_2022_jp) add(Label::Kind::code_charset, *label);
    } else if (ends_before_value(value)) {
      add_computed(value);
    } else if (is_field && is_any_of(trim_end(value), "text/html", "text/plain") && (ends_argument || !rest.empty())) {
      add_missing(trim_end(value), "; charset=UTF-8");
    }
  }
}

// Unless it is told otherwise, CGI.pm's `header` sends ISO-8859-1.
void LabelFinder::add_cgi_header(std::size_t at) {
  // Other modules have methods of this name, so only `print header`, `print $q->header` and their like count.
  std::size_t start = at;
  while (start > 2 && is_mark(start - 1, ">") && is_mark(start - 2, "-") && at - start < 6) start -= 3;
  if (start == 0 || tokens_[start - 1].text != "print") return;
  if (!(start == at ? imports_header_ : is_among(tokens_[start].text, "CGI $q $cgi $query $page"))) return;
  header_end_ = at + code::expression(tokens_.subspan(at)).size();
  if (is_mark(at + 1, ",;")) return add_missing(tokens_[at].text, "(-charset => 'UTF-8')");
  if (!is_mark(at + 1, "(")) return;
  const std::string_view parenthesis = tokens_[at + 1].text;
  if (is_mark(at + 2, ")")) return add_missing(parenthesis, "-charset => 'UTF-8'");
  if (is_mark(at + 2, "-")) return add_missing(parenthesis, "-charset => 'UTF-8', ");
  if (tokens_[at + 2].is_string() && tokens_[at + 2].text.starts_with("text/") && is_mark(at + 3, ")"))
    add_missing(parenthesis, "-charset => 'UTF-8', -type => ");
}

// `response.setContentType("…")`, `Response.Charset = "…"`, `Session.CodePage = 1251` and their like.
void LabelFinder::read_page_code(std::size_t at) {
  if (at < 2 || !is_mark(at - 1, ".") || !is_mark(at + 1, "(=")) return;
  const std::string_view member = tokens_[at].text, object = tokens_[at - 2].text;
  const bool is_request = starts_with_any_case(object, "req");
  if (!is_request && !starts_with_any_case(object, "res") && !is_any_of(object, "session")) return;
  const bool is_type = is_any_of(member, "setcontenttype", "contenttype", "setheader", "addheader", "appendheader");
  if (!is_type && !is_any_of(member, "setcharacterencoding", "charset", "contentencoding", "codepage")) return;

  const code::Tokens value = tokens_[at + 1].is("=") ? code::expression(tokens_.subspan(at + 2))
                                                     : code::argument(tokens_, at, member.ends_with("eader") ? 1 : 0);
  const Label::Kind kind = is_request ? Label::Kind::request_charset : Label::Kind::code_charset;
  for (const code::Token& token : value) {
    if (!is_type && (token.is_string() || is_code_page(token.text))) return add(kind, token.text);
    if (!token.is_string()) continue;
    if (const auto label = charset_parameter(token.text)) return add(kind, *label);
    if (ends_before_value(token.text)) return add_computed(member);
  }
}

}  // namespace

void add_code_labels(std::string_view text, Platform platform, Outline& outline) {
  LabelFinder finder(text, outline);
  const auto read = platform == Platform::php    ? &LabelFinder::read_php
                    : platform == Platform::perl ? &LabelFinder::read_perl
                                                 : &LabelFinder::read_page_code;
  for (std::size_t at = 0; at < outline.tokens.size(); ++at) (finder.*read)(at);
  // The charset may then be set apart from the header.
  if (finder.sends_charset()) outline.missing_charsets.clear();
}

}  // namespace charsift::markup
