#include "jobs/migrate/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/utf8.hpp"
#include "charsift/encoder.hpp"
#include "jobs/migrate/directives.hpp"
#include "jobs/migrate/text.hpp"
#include "syntax/page_directive.hpp"
#include "syntax/php_serialized.hpp"

namespace charsift::migration {
namespace {

using code::Token;
constexpr auto npos = std::string_view::npos;

constexpr std::string_view byte_functions =
    "strlen substr substr_replace substr_compare strpos stripos strrpos strripos stristr str_ireplace strcasecmp "
    "strncmp strncasecmp strtolower strtoupper ucfirst lcfirst ucwords str_split str_pad strrev str_shuffle wordwrap "
    "chunk_split str_word_count ord chr ereg eregi ereg_replace eregi_replace";
constexpr std::string_view pattern_functions =
    "preg_match preg_match_all preg_replace preg_replace_callback preg_split preg_grep preg_filter";
constexpr std::string_view connection_functions =
    "set_charset mysql_set_charset mysqli_set_charset pg_set_client_encoding";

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

// Applications also keep their data in PHP files, behind `<?php exit; ?>` or in a string, so that nobody can download
// it.
bool may_be_serialized(Kind kind) { return kind == Kind::text || kind == Kind::unknown || kind == Kind::php; }

bool is_non_ascii_string(code::Tokens argument) { return !is_all_ascii(code::literal(argument)); }

// Whether a pattern that matches bytes has a character beyond ASCII in a class.
bool has_non_ascii_class(std::string_view pattern) {
  bool in_class = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (!is_ascii(byte_at(pattern, at)) && in_class) return true;
    if (c == '\\') ++at;
    if (c == '[' || c == ']') in_class = c == '[';
  }
  return false;
}

// The bytes that `\xE9` and `\351` in a string stand for.
std::string escaped_bytes(std::string_view string) {
  std::string bytes;
  for (take_until(string, "\\"); take_prefix(string, "\\"); take_until(string, "\\")) {
    if (take_prefix(string, "\\")) continue;
    const bool is_hex = take_prefix(string, "x");
    const std::string_view digits = string.substr(0, is_hex ? 2 : 3);
    unsigned value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value, is_hex ? 16 : 8);
    bytes += static_cast<char>(value);
  }
  return bytes;
}

class Finder {
 public:
  Finder(const Site& site, std::string_view text, Encoding encoding, const Outline& outline = {})
      : site_(site), text_(text), encoding_(encoding) {
    for (const Label& label : outline.labels) labels_.insert(label.range.begin);
  }

  void check_code(code::Tokens tokens, Platform platform);
  void check_backslashes(std::string_view code, bool drops_backslashes = false);
  void check_serialized(std::string_view part);
  void check_queries(std::string_view part);
  void check_labels(std::string_view part);
  void check_setting(std::string_view line);
  void check_mail_header();
  void check_reinterpreted(code::Tokens tokens);

  std::vector<Finding> found;

 private:
  void check_call(code::Tokens tokens, std::size_t at);
  void check_legacy_bytes(code::Tokens tokens, std::size_t at, std::string_view rule);
  void check_connection(std::string_view string);
  void check_recoding(const Recoding& recoding, std::string_view rule);
  void add(std::string_view where, std::string_view rule, std::string message, bool is_needed = false) {
    found.push_back(note_at(range_in(text_, where).begin, rule, std::move(message), is_needed));
  }
  [[nodiscard]] bool is_leaving(std::optional<Encoding> named) const {
    return named && site_.is_leaving(read_as(*named));
  }
  /// Whether a connection in the charset that `label` names will get the wrong bytes.
  [[nodiscard]] bool is_stale_connection(std::string_view label) const {
    return !site_.leaving.empty() && !label.empty() && !is_among(label, "binary default");
  }

  const Site& site_;
  std::string_view text_;
  Encoding encoding_;
  std::set<std::uint64_t> labels_;  // Where those start that the editor sees to.
};

void Finder::check_code(code::Tokens tokens, Platform platform) {
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (platform == Platform::php && tokens[at].is_word() && tokens[at + 1].is("(")) check_call(tokens, at);
    if (platform == Platform::perl && tokens[at].is_word() && is_among(text, "length substr"))
      add(text, "perl-bytes", fmt::format("{} counts bytes, and a character can now take more of them", text));
    if (!decodes_sources(platform) && encoding_ != Encoding::utf_8)
      check_legacy_bytes(tokens, at, platform == Platform::php ? "php-bytes" : "perl-bytes");
    if (!tokens[at].is_string()) continue;
    if (decodes_sources(platform)) {
      if (text.size() > 2 && !markup::is_code_page(text) && is_leaving(encoding_for_name(text)) &&
          !labels_.contains(range_in(text_, text).begin))
        add(text, "charset-in-code", fmt::format("this names {}; check what it encodes or decodes", text));
    } else {
      check_backslashes(text, platform == Platform::perl && tokens[at].interpolates);
      check_serialized(text);
      check_connection(text);
    }
    check_queries(text);
    if (!text.starts_with("mysql:") && !text.starts_with("jdbc:")) check_labels(text);
  }
  for (const Recoding& recoding : find_recodings(tokens, platform))
    check_recoding(recoding, platform == Platform::php ? "php-recoding" : "perl-recoding");
}

// Bytes that are spelt in ASCII stay what they were, while the text around them changes.
void Finder::check_legacy_bytes(code::Tokens tokens, std::size_t at, std::string_view rule) {
  const Token& token = tokens[at];
  const bool is_pattern = token.type == Token::Type::pattern;
  if (!token.is_string() && !is_pattern) return;
  if (is_pattern && has_non_ascii_class(token.text))
    add(token.text, rule, "this pattern has characters in a class, which takes each of their bytes for one", true);
  if (token.text.find('\\') == npos) return;
  // The first bytes of Shift_JIS and GBK start at 81, and those of EUC and Big5 at A1. No range of UTF-8's does.
  const std::string lower = lowercase(token.text);
  if (lower.find("\\x81-\\x") != npos || lower.find("\\xa1-\\x") != npos) {
    add(token.text, rule, fmt::format("this pattern matches characters by their bytes in {}", name(encoding_)), true);
  } else if (token.interpolates && at > 0 && is_among(tokens[at - 1].text, "echo print") &&
             !is_valid_utf8(escaped_bytes(token.text))) {
    add(token.text, rule, fmt::format("this prints escapes that spell bytes of {}", name(encoding_)), true);
  }
}

// A JSP that is read as ISO-8859-1 gets at the bytes of its own strings with `"…".getBytes("ISO-8859-1")`.
void Finder::check_reinterpreted(code::Tokens tokens) {
  for (std::size_t at = 2; at < tokens.size(); ++at) {
    if (tokens[at].text == "getBytes" && is_non_ascii_string(tokens.subspan(at - 2, 1)) &&
        markup::encoding_in_code(code::literal(code::argument(tokens, at, 0))) == Encoding::windows_1252)
      add(tokens[at].text, "charset-in-code", "getBytes() counts on the page being read as ISO-8859-1", true);
  }
}

void Finder::check_recoding(const Recoding& recoding, std::string_view rule) {
  const auto stale = is_leaving(recoding.source)   ? recoding.source
                     : is_leaving(recoding.target) ? recoding.target
                                                   : std::nullopt;
  add(recoding.function, rule,
      stale ? fmt::format("{}() converts {} {}, but the site's own text is now UTF-8", recoding.function,
                          stale == recoding.source ? "from" : "to", name(*stale))
            : fmt::format("{} converts between encodings; check that it is still needed", recoding.function),
      stale.has_value());
}

void Finder::check_call(code::Tokens tokens, std::size_t at) {
  const std::string_view name = tokens[at].text;
  const auto argument = [&](std::size_t index) { return code::argument(tokens, at, index); };
  const auto says_utf8 = [](code::Tokens part) {
    return part.size() == 1 && part[0].is_string() && names_utf8(part[0].text);
  };
  if (is_among(name, connection_functions) && !says_utf8(argument(0)) && !says_utf8(argument(1)))
    add(name, "database-charset",
        fmt::format("{}() sets the connection's charset; it has to be utf8mb4 (or UTF8) now, and `charsift sql` "
                    "converts the data",
                    name),
        is_stale_connection(code::literal(argument(0))) || is_stale_connection(code::literal(argument(1))));
  if (!code::is_call(tokens, at)) return;

  const bool is_converted = encoding_ != Encoding::utf_8;
  if (is_among(name, byte_functions)) {
    add(name, "php-bytes",
        fmt::format("{}() works on bytes, and a character can now take several; see the mb_ functions", name),
        is_converted && is_among(name, "substr str_split strrev ord") && is_non_ascii_string(argument(0)));
  } else if (is_among(name, "strtr") && !argument(2).empty()) {
    add(name, "php-bytes", "strtr() with two strings maps bytes; give it an array",
        is_converted && (is_non_ascii_string(argument(1)) || is_non_ascii_string(argument(2))));
  } else if (is_among(name, pattern_functions)) {
    const code::Tokens pattern = argument(0);
    std::string_view flags = !pattern.empty() && pattern.back().is_string() ? pattern.back().text : "";
    flags = {std::find_if_not(flags.rbegin(), flags.rend(), is_alpha).base(), flags.end()};
    if (flags.find('u') == npos) {
      add(name, "php-pattern", fmt::format("{}() matches bytes unless its pattern has /u", name),
          is_converted && has_non_ascii_class(pattern.empty() ? "" : pattern[0].text));
    }
  } else if (is_among(name, "htmlentities html_entity_decode") && !says_utf8(argument(2))) {
    add(name, "php-entities",
        fmt::format("{}() has to be told 'UTF-8', or it may read the text in another charset", name),
        is_leaving(encoding_for_name(code::literal(argument(2)))));
  } else if (is_among(name, "urlencode rawurlencode http_build_query") && encoding_ != Encoding::utf_8) {
    add(name, "query-in-code", fmt::format("{}() will now be given UTF-8, so the URL changes", name));
  } else if (is_among(name, "unserialize")) {
    add(name, "php-serialized",
        "unserialize() reads lengths in bytes: stored data stays legacy, and breaks if it is recoded");
  } else if ((starts_with_any_case(name, "mb_") && !starts_with_any_case(name, "mb_convert_")) ||
             is_among(name, "htmlspecialchars setlocale iconv_set_encoding")) {
    for (std::size_t index = 0; index < 5; ++index) {
      const code::Tokens part = argument(index);
      if (part.size() != 1 || !part[0].is_string()) continue;
      const std::string_view label = part[0].text.substr(part[0].text.find('.') + 1);
      if (encoding_for_name(label).value_or(Encoding::utf_8) != Encoding::utf_8)
        add(name, "php-recoding", fmt::format("{}() is told {}, but the text is now UTF-8", name, label),
            is_leaving(encoding_for_name(label)) && !starts_with_any_case(name, "mb_detect") &&
                !starts_with_any_case(name, "mb_check"));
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
                           string.substr(at, phrase.size())),
               is_stale_connection(word_after(lower, at + phrase.size())));
  }
}

// PHP and Perl take the second byte of 表 or 功 for a backslash, so authors have added another to escape it. Between
// double quotes, Perl drops a backslash that stands before a character beyond ASCII.
void Finder::check_backslashes(std::string_view code, bool drops_backslashes) {
  if (!has_backslash_trails(encoding_)) return;
  for (std::size_t at = code.find('\\', 1); at != npos; at = code.find('\\', at + 1)) {
    if (drops_backslashes && at + 1 < code.size() && !is_ascii(byte_at(code, at + 1))) continue;
    std::size_t begin = at - 1;
    while (begin > 0 && is_utf8_trail(code[begin])) --begin;
    const std::string_view character = code.substr(begin, at - begin);
    if (character.size() > 1 && encode(character, encoding_).text.ends_with('\\'))
      add(character, "backslash-workaround",
          fmt::format("the backslash after {} works around its second byte in {}; in UTF-8 it has to go", character,
                      name(encoding_)),
          true);
  }
}

// s:4:"café"
void Finder::check_serialized(std::string_view part) {
  if (encoding_ == Encoding::utf_8) return;
  for (auto string = php::find_non_ascii_string(part); string; string = php::find_non_ascii_string(part, string->end)) {
    add(part.substr(string->begin), "php-serialized", "a serialized string gives its length in bytes, which changes",
        true);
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
void Finder::check_labels(std::string_view part) {
  const std::string lower = lowercase(part);
  for (const std::string_view phrase : {"charset", "encoding", "codepage"}) {
    for (std::size_t at = lower.find(phrase); at != npos; at = lower.find(phrase, at + 1)) {
      if (!trim_start(part.substr(at + phrase.size())).starts_with('=')) continue;
      const std::string_view label = word_after(part, at + phrase.size());
      const auto encoding = encoding_for_name(phrase == "codepage" ? "cp" + std::string(label) : std::string(label));
      if (encoding.value_or(Encoding::utf_8) != Encoding::utf_8 && !labels_.contains(range_in(text_, label).begin))
        add(label, "charset-in-code",
            fmt::format("this names {}; if it labels text of this site, change it to UTF-8", label),
            is_leaving(encoding));
    }
  }
}

// A mailbox, or the template of a mail, has its label among the header lines at its start.
void Finder::check_mail_header() {
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_until(rest, "\r\n");
    take_prefix(rest, "\r");
    take_prefix(rest, "\n");
    if (trim(line).empty() || (line.find(':') == npos && !line.starts_with("From ") && !is_space(line[0]))) return;
    if (starts_with_any_case(line, "content-type:") || starts_with_any_case(trim_start(line), "charset="))
      check_labels(line);
  }
}

// Any other setting that names an encoding may have the server recode what it serves.
void Finder::check_setting(std::string_view line) {
  const std::string lower = lowercase(line);
  const auto holds = [&lower](std::string_view word) { return lower.find(word) != npos; };
  if (line.starts_with('#') || line.starts_with(';') || !(holds("charset") || holds("encoding") || holds("mbstring")))
    return;
  for (std::string_view rest = line; !(rest = trim_start(rest, " \t=,;\"'")).empty();) {
    const std::string_view word = take_until(rest, " \t=,;\"'");
    // Words such as "no" and "de" are also names of national sets.
    if (word.size() > 2 && encoding_for_name(word).value_or(Encoding::utf_8) != Encoding::utf_8)
      return add(word, "charset-in-code", fmt::format("this setting names {}, but the files are now UTF-8", word),
                 is_leaving(encoding_for_name(word)));
  }
}

}  // namespace

std::vector<Finding> find_hazards(const Site& site, std::string_view text, Kind kind, Platform platform,
                                  const Outline& outline, Encoding encoding) {
  Finder finder(site, text, encoding, outline);
  finder.check_code(outline.tokens, platform);
  for (const ByteRange code : outline.server_code) {
    if (platform == Platform::none && slice(text, code).starts_with("<%")) finder.check_labels(slice(text, code));
  }
  for (const ByteRange script : outline.scripts) {
    finder.check_queries(slice(text, script));
    finder.check_labels(slice(text, script));
  }
  for (const ByteRange setting : outline.settings) finder.check_labels(slice(text, setting));
  for (const ByteRange code : outline.inline_code) finder.check_queries(slice(text, code));
  if (may_be_serialized(kind) || kind == Kind::xml) finder.check_serialized(text);
  for (const std::string_view line : split_lines(is_line_config(kind) ? text : "")) {
    if (read_directives(line, kind).empty()) finder.check_setting(trim_start(line));
  }
  const bool is_unread_code = kind == Kind::code && platform >= Platform::other;
  if (is_unread_code && platform == Platform::other) finder.check_backslashes(text);
  // The latter is one of Apache's type maps.
  if (is_unread_code || (kind == Kind::unknown && starts_with_any_case(trim_start(text), "URI:")))
    finder.check_labels(text);
  return std::move(finder.found);
}

std::string find_breakage(std::string_view text, Kind kind, Platform platform, Encoding encoding) {
  const Site no_site;
  Finder finder(no_site, text, encoding);
  if (may_be_serialized(kind)) finder.check_serialized(text);
  if (kind == Kind::text || kind == Kind::unknown) finder.check_mail_header();
  if ((platform == Platform::php || platform == Platform::perl) && has_backslash_trails(encoding)) {
    for (const Token& token : outline_of(text, kind, platform).tokens) {
      if (token.is_string() || token.type == Token::Type::pattern)
        finder.check_backslashes(token.text, platform == Platform::perl && token.interpolates);
    }
  }
  if (platform == Platform::jsp && encoding != Encoding::windows_1252 && text.find("getBytes") != npos)
    finder.check_reinterpreted(outline_of(text, kind, platform).tokens);
  if (finder.found.empty()) return {};
  const Finding& first = finder.found.front();
  return fmt::format("in line {}, {}", line_at(text, first.range.begin), first.message);
}

}  // namespace charsift::migration
