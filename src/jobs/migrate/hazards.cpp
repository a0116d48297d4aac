#include "jobs/migrate/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "jobs/migrate/directives.hpp"
#include "jobs/migrate/text.hpp"
#include "syntax/php_serialized.hpp"

namespace charsift::migration {
namespace {

using php::Token;
constexpr auto npos = std::string_view::npos;

constexpr std::string_view byte_functions =
    "strlen substr substr_replace substr_compare strpos stripos strrpos strripos stristr str_ireplace strcasecmp "
    "strncmp strncasecmp strtolower strtoupper ucfirst lcfirst ucwords str_split str_pad strrev str_shuffle wordwrap "
    "chunk_split str_word_count ord chr ereg eregi ereg_replace eregi_replace";
constexpr std::string_view pattern_functions =
    "preg_match preg_match_all preg_replace preg_replace_callback preg_split preg_grep preg_filter";
constexpr std::string_view recoding_functions =
    "iconv mb_convert_encoding mb_convert_variables utf8_encode utf8_decode convert_cyr_string recode_string";
constexpr std::string_view connection_functions =
    "set_charset mysql_set_charset mysqli_set_charset pg_set_client_encoding";

bool is_string(const Token& token) { return token.type == Token::Type::string; }
bool names_utf8(std::string_view label) {
  return starts_with_any_case(label, "utf8") || starts_with_any_case(label, "utf-8");
}

std::string_view word_after(std::string_view text, std::size_t at) {
  text = trim_start(text.substr(at), " \t=\\'\"");
  return {text.begin(), std::ranges::find_if_not(text, [](char c) { return is_alnum(c) || c == '-' || c == '_'; })};
}

bool has_backslash_trails(Encoding encoding) {
  return encoding == Encoding::shift_jis || encoding == Encoding::big5 || encoding == Encoding::gbk ||
         encoding == Encoding::gb18030;
}

class Finder {
 public:
  Finder(std::string_view text, Encoding encoding) : text_(text), encoding_(encoding) {}

  void check_php(php::Tokens tokens);
  void check_backslashes(std::string_view code);
  void check_serialized(std::string_view part);
  void check_queries(std::string_view part);
  void check_labels(std::string_view part, const Outline& outline);
  void check_setting(std::string_view line);
  void check_mail_header();

  std::vector<Finding> found;

 private:
  void check_call(php::Tokens tokens, std::size_t at);
  void check_connection(std::string_view string);
  void check_constant(php::Tokens tokens, std::size_t at);
  void add(std::string_view where, std::string_view rule, std::string message) {
    found.push_back(note_at(range_in(text_, where).begin, rule, std::move(message)));
  }

  std::string_view text_;
  Encoding encoding_;
};

void Finder::check_php(php::Tokens tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (tokens[at].type == Token::Type::word && at + 1 < tokens.size() && tokens[at + 1].text == "(")
      check_call(tokens, at);
    if (!is_string(tokens[at])) continue;
    check_backslashes(text);
    check_serialized(text);
    check_queries(text);
    check_connection(text);
    check_constant(tokens, at);
  }
}

void Finder::check_call(php::Tokens tokens, std::size_t at) {
  const std::string_view name = tokens[at].text;
  const auto argument = [&](std::size_t index) { return php::argument(tokens, at, index); };
  const auto says_utf8 = [](php::Tokens part) {
    return part.size() == 1 && is_string(part[0]) && names_utf8(part[0].text);
  };
  if (is_among(name, connection_functions) && !says_utf8(argument(0)) && !says_utf8(argument(1)))
    add(name, "database-charset",
        fmt::format("{}() sets the connection's charset; it has to be utf8mb4 (or UTF8) now, and `charsift sql` "
                    "converts the data",
                    name));
  if (!php::is_call(tokens, at)) return;

  if (is_among(name, byte_functions)) {
    add(name, "php-bytes",
        fmt::format("{}() works on bytes, and a character can now take several; see the mb_ functions", name));
  } else if (is_among(name, "strtr") && !argument(2).empty()) {
    add(name, "php-bytes", "strtr() with two strings maps bytes; give it an array");
  } else if (is_among(name, pattern_functions)) {
    const php::Tokens pattern = argument(0);
    std::string_view flags = !pattern.empty() && is_string(pattern.back()) ? pattern.back().text : "";
    flags = {std::find_if_not(flags.rbegin(), flags.rend(), is_alpha).base(), flags.end()};
    if (flags.find('u') == npos)
      add(name, "php-pattern", fmt::format("{}() matches bytes unless its pattern has /u", name));
  } else if (is_among(name, "htmlentities html_entity_decode") && !says_utf8(argument(2))) {
    add(name, "php-entities",
        fmt::format("{}() has to be told 'UTF-8', or it may read the text in another charset", name));
  } else if (is_among(name, "urlencode rawurlencode http_build_query") && encoding_ != Encoding::utf_8) {
    add(name, "query-in-code", fmt::format("{}() will now be given UTF-8, so the URL changes", name));
  } else if (is_among(name, "unserialize")) {
    add(name, "php-serialized",
        "unserialize() reads lengths in bytes: stored data stays legacy, and breaks if it is recoded");
  } else if (is_among(name, recoding_functions)) {
    add(name, "php-recoding", fmt::format("{}() converts between encodings; check that it is still needed", name));
  } else if (starts_with_any_case(name, "mb_") || is_among(name, "htmlspecialchars setlocale iconv_set_encoding")) {
    for (std::size_t index = 0; index < 5; ++index) {
      const php::Tokens part = argument(index);
      if (part.size() != 1 || !is_string(part[0])) continue;
      const std::string_view label = part[0].text.substr(part[0].text.find('.') + 1);
      if (encoding_for_name(label).value_or(Encoding::utf_8) != Encoding::utf_8)
        add(name, "php-recoding", fmt::format("{}() is told {}, but the text is now UTF-8", name, label));
    }
  }
}

void Finder::check_connection(std::string_view string) {
  const std::string lower = lowercase(string);
  const bool is_source_name =
      is_among(std::string_view(lower).substr(0, lower.find(':')), "mysql pgsql oci dblib firebird");
  for (const std::string_view phrase : {"set names", "set character set", "set charset", "character_set_client",
                                        "character_set_results", "client_encoding", "charset="}) {
    const std::size_t at = lower.find(phrase);
    if (at == npos || (phrase == "charset=" && !is_source_name) || names_utf8(word_after(lower, at + phrase.size())))
      continue;
    return add(string.substr(at), "database-charset",
               fmt::format("\"{}\" sets the connection's charset; it has to be utf8mb4 (or UTF8) now, and `charsift "
                           "sql` converts the data",
                           string.substr(at, phrase.size())));
  }
}

// `$config['charset'] = 'cp1251'`, `'encoding' => 'sjis'`, `define('DB_CHARSET', 'latin1')`
void Finder::check_constant(php::Tokens tokens, std::size_t at) {
  constexpr std::size_t reach = 4, longest_label = 20;
  const std::string_view label = tokens[at].text;
  if (at < reach || label.size() > longest_label) return;
  const bool is_value =
      tokens[at - 1].text == "=" || tokens[at - 1].text == ">" || is_among(tokens[at - 4].text, "define");
  const auto names_setting = [](const Token& token) {
    const std::string lower = lowercase(token.text);
    return lower.find("char") != npos || lower.find("enc") != npos || lower.find("code") != npos;
  };
  if (is_value && std::ranges::any_of(tokens.subspan(at - reach, reach), names_setting) &&
      encoding_for_name(label).value_or(Encoding::utf_8) != Encoding::utf_8)
    add(label, "charset-in-code", fmt::format("this setting names {}, but the files are now UTF-8", label));
}

// PHP takes the second byte of 表 or 功 for a backslash, so authors have added another to escape it.
void Finder::check_backslashes(std::string_view code) {
  if (!has_backslash_trails(encoding_)) return;
  for (std::size_t at = code.find('\\', 1); at != npos; at = code.find('\\', at + 1)) {
    std::size_t begin = at - 1;
    while (begin > 0 && is_utf8_trail(code[begin])) --begin;
    const std::string_view character = code.substr(begin, at - begin);
    if (character.size() > 1 && encode(character, encoding_).text.ends_with('\\'))
      add(character, "backslash-workaround",
          fmt::format("the backslash after {} works around its second byte in {}; in UTF-8 it has to go", character,
                      name(encoding_)));
  }
}

// s:4:"café"
void Finder::check_serialized(std::string_view part) {
  if (encoding_ == Encoding::utf_8) return;
  for (auto string = charsift::php::find_non_ascii_string(part); string;
       string = charsift::php::find_non_ascii_string(part, string->end)) {
    add(part.substr(string->begin), "php-serialized", "a serialized string gives its length in bytes, which changes");
  }
}

// ?q=é
void Finder::check_queries(std::string_view part) {
  if (encoding_ == Encoding::utf_8) return;
  for (std::size_t at = part.find_first_of("?&"); at != npos; at = part.find_first_of("?&", at + 1)) {
    std::string_view rest = part.substr(at + 1);
    const std::string_view parameter = take_until(rest, " \t\r\n\"'<>?&#");
    const std::size_t equals = parameter.find('=');
    if (equals != npos && equals > 0 && is_alpha(parameter[0]) && !is_all_ascii(parameter))
      add(parameter, "query-in-code",
          fmt::format("if this is a URL's query, it will now send UTF-8 and not {}", name(encoding_)));
  }
}

// Markup in a string may be a page's declaration, an example or a mail's header.
void Finder::check_labels(std::string_view part, const Outline& outline) {
  const std::string lower = lowercase(part);
  for (const std::string_view phrase : {"charset", "encoding", "codepage"}) {
    for (std::size_t at = lower.find(phrase); at != npos; at = lower.find(phrase, at + 1)) {
      if (!trim_start(part.substr(at + phrase.size())).starts_with('=')) continue;
      const std::string_view label = word_after(part, at + phrase.size());
      const auto encoding = encoding_for_name(phrase == "codepage" ? "cp" + std::string(label) : std::string(label));
      if (encoding.value_or(Encoding::utf_8) != Encoding::utf_8 &&
          std::ranges::count(outline.labels, range_in(text_, label), &Label::range) == 0)
        add(label, "charset-in-code",
            fmt::format("this names {}; if it labels text of this site, change it to UTF-8", label));
    }
  }
}

// A mailbox, or the template of a mail, has its label among the header lines at its start.
void Finder::check_mail_header() {
  for (std::string_view rest = text_; !rest.empty(); take_prefix(rest, "\n")) {
    const std::string_view line = take_until(rest, "\n");
    if (trim(line).empty() || (line.find(':') == npos && !line.starts_with("From ") && !is_space(line[0]))) return;
    if (starts_with_any_case(line, "content-type:") || starts_with_any_case(trim_start(line), "charset="))
      check_labels(line, {});
  }
}

// CharsetSourceEnc, mbstring.http_output and others have the server recode what it serves.
void Finder::check_setting(std::string_view line) {
  const std::string lower = lowercase(line);
  const auto holds = [&lower](std::string_view word) { return lower.find(word) != npos; };
  if (line.starts_with('#') || line.starts_with(';') || !(holds("charset") || holds("encoding") || holds("mbstring")))
    return;
  for (std::string_view rest = line; !(rest = trim_start(rest, " \t=,;\"'")).empty();) {
    const std::string_view word = take_until(rest, " \t=,;\"'");
    // Words such as "no" and "de" are also names of national sets.
    if (word.size() > 2 && encoding_for_name(word).value_or(Encoding::utf_8) != Encoding::utf_8)
      return add(word, "charset-in-code", fmt::format("this setting names {}, but the files are now UTF-8", word));
  }
}

}  // namespace

std::vector<Finding> find_hazards(std::string_view text, Kind kind, const Outline& outline, Encoding encoding) {
  Finder finder(text, encoding);
  finder.check_php(outline.php);
  for (const Token& token : outline.php) {
    if (is_string(token) && !token.text.starts_with("mysql:")) finder.check_labels(token.text, outline);
  }
  for (const ByteRange code : outline.server_code) {
    if (slice(text, code).starts_with("<%")) finder.check_labels(slice(text, code), outline);
  }
  for (const ByteRange script : outline.scripts) {
    finder.check_queries(slice(text, script));
    finder.check_labels(slice(text, script), outline);
  }
  for (const ByteRange setting : outline.settings) finder.check_labels(slice(text, setting), outline);
  for (const ByteRange code : outline.inline_code) finder.check_queries(slice(text, code));
  if (kind == Kind::text || kind == Kind::xml || kind == Kind::unknown) finder.check_serialized(text);
  for (std::string_view rest = is_config(kind) ? text : ""; !(rest = trim_start(rest)).empty();) {
    const std::string_view line = take_until(rest, "\r\n");
    if (read_directives(line, kind).empty()) finder.check_setting(line);
  }
  if (kind == Kind::unknown && text.starts_with("#!")) finder.check_backslashes(text);
  // CGI scripts, and Apache's type maps.
  if (kind == Kind::unknown && (text.starts_with("#!") || starts_with_any_case(trim_start(text), "URI:")))
    finder.check_labels(text, outline);
  return std::move(finder.found);
}

bool calls_recoder(php::Tokens tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (php::is_call(tokens, at) && is_among(tokens[at].text, recoding_functions)) return true;
  }
  return false;
}

std::string find_breakage(std::string_view text, Kind kind, Encoding encoding) {
  Finder finder(text, encoding);
  if (kind == Kind::text) {
    finder.check_serialized(text);
    finder.check_mail_header();
  }
  if (kind == Kind::php && has_backslash_trails(encoding)) {
    for (const Token& token : outline_of(text, kind).php) {
      if (is_string(token)) finder.check_backslashes(token.text);
    }
  }
  // JSP and ASP read their own source as its directive says.
  if (is_page(kind) && text.find("<%@") != npos) {
    const Outline outline = outline_of(text, kind);
    for (const ByteRange code : outline.server_code) {
      if (slice(text, code).starts_with("<%@")) finder.check_labels(slice(text, code), outline);
    }
  }
  if (finder.found.empty()) return {};
  const Finding& first = finder.found.front();
  return fmt::format("in line {}, {}", line_at(text, first.range.begin), first.message);
}

}  // namespace charsift::migration
