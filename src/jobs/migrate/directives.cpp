#include "jobs/migrate/directives.hpp"

#include <algorithm>

#include "jobs/migrate/outline.hpp"
#include "jobs/migrate/text.hpp"

namespace charsift::migration {
namespace {

using Words = std::vector<std::string_view>;

// Takes one word, which may be quoted, from the start of non-empty `rest`.
std::string_view take_word(std::string_view& rest, std::string_view stops) {
  if (rest[0] != '"' && rest[0] != '\'') return take_until(rest, stops);
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
  const std::string_view word = rest.substr(1, end - 1);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return word;
}

Words words_of(std::string_view line) {
  Words words;
  while (!(line = trim_start(line)).empty()) {
    std::string_view word = take_word(line, ascii_whitespace);
    const bool continues = word.ends_with('\\') && (line.starts_with('\n') || line.starts_with('\r'));
    if (continues) word.remove_suffix(1);
    if (!continues || !word.empty()) words.push_back(word);
  }
  return words;
}

// A backslash at the end of a line continues it.
std::string_view take_line(std::string_view& rest) {
  std::size_t end = rest.find_first_of("\r\n");
  while (end != std::string_view::npos && end > 0 && rest[end - 1] == '\\')
    end = rest.find_first_of("\r\n", end + (rest.substr(end).starts_with("\r\n") ? 2 : 1));
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return trim(line);
}

class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text) {}

  std::vector<Directive> read_apache();
  std::vector<Directive> read_nginx();
  std::vector<Directive> read_php_ini();

 private:
  /// What a section hands down, and the first directive in it.
  struct Section {
    Directive inherited{};
    std::size_t first = 0;
  };

  void open_section() { sections_.push_back({sections_.back().inherited, found_.size()}); }
  void close_section() {
    if (sections_.size() > 1) sections_.pop_back();
  }
  void open_apache_section(std::string_view line);
  void add_apache(std::string_view line, const Words& words);
  void open_nginx_block(const Words& words);
  void add_nginx(std::string_view line, const Words& words);
  void add_php_setting(std::string_view line, std::string_view name, std::string_view value);
  void set_root(std::string_view folder);
  void add(Directive::Type type, std::string_view line, std::optional<std::string_view> label,
           const Words& extensions = {});

  std::string_view text_;
  std::vector<Section> sections_{1};
  std::vector<Directive> found_;
};

// https://httpd.apache.org/docs/2.4/configuring.html#syntax
std::vector<Directive> Reader::read_apache() {
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.starts_with("</")) {
      close_section();
    } else if (line.starts_with('<')) {
      open_apache_section(line);
    } else if (const Words words = words_of(line); words.size() > 1) {
      add_apache(line, words);
    }
  }
  return std::move(found_);
}

void Reader::open_apache_section(std::string_view line) {
  open_section();
  Directive& scope = sections_.back().inherited;
  const Words words = words_of(trim(line, "<>"));
  if (words.size() < 2) return;
  const std::string_view name = words[0];
  std::string_view value = words.back();
  const bool is_plain = words.size() == 2 && value.find_first_of("*?[") == std::string_view::npos;
  // Each section and directive has a copy of the guards, so their number is bounded; any further one is a condition.
  constexpr std::size_t most_guards = 16;
  if (is_among(name, "IfModule") && scope.guards.size() < most_guards) {
    scope.guards.emplace_back(line);
  } else if (is_among(name, "Files FilesMatch")) {
    scope.files = value;
    scope.files_section = line;
    scope.is_regex = words[1] == "~" || is_among(name, "FilesMatch");
  } else if (is_among(name, "Directory Location") && is_plain) {
    (is_among(name, "Directory") ? scope.folder : scope.location) = value;
  } else if (is_among(name, "If") && take_prefix(value, folder_section_start) && value.ends_with(folder_section_end)) {
    scope.files = value.substr(0, value.size() - folder_section_end.size());
    scope.is_regex = false;
  } else if (!is_among(name, "VirtualHost")) {
    scope.is_conditional = true;
  }
}

void Reader::add_apache(std::string_view line, const Words& words) {
  const std::string_view name = words[0];
  const Words after_first(words.begin() + 2, words.end());
  if (is_among(name, "DocumentRoot")) {
    set_root(words[1]);
  } else if (is_among(name, "AddDefaultCharset")) {
    add(Directive::Type::default_charset, line, is_among(words[1], "Off") ? std::nullopt : std::optional(words[1]));
    if (is_among(words[1], "On")) found_.back().charset = "ISO-8859-1";
  } else if (is_among(name, "AddCharset") && words.size() > 2) {
    add(Directive::Type::add_charset, line, words[1], after_first);
  } else if (is_among(name, "RemoveCharset")) {
    add(Directive::Type::add_charset, line, std::nullopt, Words(words.begin() + 1, words.end()));
  } else if (is_among(name, "php_value php_admin_value") && words.size() > 2) {
    add_php_setting(line, words[1], words[2]);
  } else if (is_among(name, "CharsetSourceEnc CharsetDefault")) {
    add(is_among(name, "CharsetDefault") ? Directive::Type::apache_output : Directive::Type::apache_source, line,
        words[1]);
  } else if (is_among(name, "AddHandler AddType SetHandler ForceType") &&
             lowercase(words[1]).find("php") != std::string::npos) {
    add(Directive::Type::php_handler, line, std::nullopt, after_first);
  } else if (const auto label = is_among(name, "AddType ForceType") ? charset_parameter(words[1]) : std::nullopt) {
    add(is_among(name, "AddType") ? Directive::Type::add_type : Directive::Type::forced_type, line, label, after_first);
  } else if (is_among(name, "Header")) {
    const auto field =
        std::ranges::find_if(words, [](auto word) { return is_among(word, "Content-Type Content-Type:"); });
    if (words.end() - field > 1 && is_among(field[-1], "set") && charset_parameter(field[1])) {
      add(Directive::Type::header, line, charset_parameter(field[1]));
    } else if (words.end() - field > 2 && is_among(field[-1], "edit edit*") && charset_parameter(field[2])) {
      add(Directive::Type::web_setting, line, charset_parameter(field[2]));
      found_.back().is_conditional = true;
    }
  }
}

// https://nginx.org/en/docs/http/ngx_http_charset_module.html
std::vector<Directive> Reader::read_nginx() {
  Words words;
  for (std::string_view rest = text_; !(rest = trim_start(rest)).empty();) {
    if (take_prefix(rest, "#")) {
      take_until(rest, "\r\n");
    } else if (take_prefix(rest, "{")) {
      open_nginx_block(std::exchange(words, {}));
    } else if (take_prefix(rest, "}")) {
      close_section();
      words.clear();
    } else if (!take_prefix(rest, ";")) {
      words.push_back(take_word(rest, " \t\r\n\f;{}"));
    } else {
      if (words.size() > 1) add_nginx({words[0].data(), rest.data()}, words);
      words.clear();
    }
  }
  return std::move(found_);
}

void Reader::add_nginx(std::string_view line, const Words& words) {
  const std::string_view name = words[0];
  std::string_view value = words.back();
  if (name == "root") {
    set_root(value);
  } else if (name == "charset" || name == "source_charset") {
    // With `source_charset` nginx recodes, and the files are in that one: both must become UTF-8.
    add(name == "charset" ? Directive::Type::nginx : Directive::Type::nginx_source, line,
        value == "off" ? std::nullopt : std::optional(value));
  } else if (name == "charset_types") {
    add(Directive::Type::nginx_types, line, std::nullopt, Words(words.begin() + 1, words.end()));
  } else if (name == "fastcgi_param" && is_among(words[1], "PHP_VALUE PHP_ADMIN_VALUE")) {
    const std::string_view setting = trim(take_until(value, "="));
    if (take_prefix(value, "=")) add_php_setting(line, setting, take_until(value = trim_start(value), " \t\r\n\\"));
  } else if (const auto label = is_among(name, "default_type add_header") ? charset_parameter(value) : std::nullopt) {
    add(Directive::Type::web_setting, line, label);
    found_.back().is_conditional = true;
  }
}

// With mbstring's and iconv's settings PHP recodes what comes in and what goes out.
void Reader::add_php_setting(std::string_view line, std::string_view name, std::string_view value) {
  if (name == "default_charset")
    return add(Directive::Type::php, line, is_among(value, "none") ? std::nullopt : std::optional(value));
  if (is_among(name, "auto_prepend_file auto_append_file")) {
    add(Directive::Type::php_part, line, std::nullopt);
    found_.back().part = value;
    found_.back().is_conditional = true;
    return;
  }
  name = name.substr(name.find('.') + 1);
  if (!is_among(name, "internal_encoding input_encoding output_encoding script_encoding http_input http_output") ||
      !encoding_for_name(value))
    return;
  add(Directive::Type::php_setting, line, value);
  found_.back().is_conditional = true;
}

void Reader::open_nginx_block(const Words& words) {
  open_section();
  Directive& scope = sections_.back().inherited;
  if (words.size() < 2) return;
  if (words[0] == "location" && !words[1].starts_with('~') && words.back().starts_with('/')) {
    scope.location = words.back();
  } else {
    scope.is_conditional = true;
  }
}

std::vector<Directive> Reader::read_php_ini() {
  for (std::string_view lines = text_; !(lines = trim_start(lines)).empty();) {
    const std::string_view line = trim(take_until(lines, "\r\n"));
    std::string_view rest = line;
    const std::string_view name = trim(take_until(rest, "=;"));
    if (!take_prefix(rest, "=")) continue;
    rest = trim_start(rest);
    if (!rest.empty()) add_php_setting(line, name, take_word(rest, " \t;"));
  }
  return std::move(found_);
}

// The root holds for the whole section, wherever in it it is named.
void Reader::set_root(std::string_view folder) {
  sections_.back().inherited.folder = folder;
  for (std::size_t i = sections_.back().first; i < found_.size(); ++i) {
    if (found_[i].folder.empty()) found_[i].folder = folder;
  }
}

void Reader::add(Directive::Type type, std::string_view line, std::optional<std::string_view> label,
                 const Words& extensions) {
  Directive& directive = found_.emplace_back(sections_.back().inherited);
  directive.type = type;
  directive.line = line;
  for (const std::string_view extension : extensions) directive.extensions.emplace_back(trim_start(extension, "."));
  if (!label) return;
  directive.label = range_in(text_, *label);
  directive.label_in_line = range_in(line, *label).begin;
  directive.charset = *label;
}

}  // namespace

std::vector<Directive> read_directives(std::string_view text, Kind kind) {
  if (is_xml_config(kind)) return read_xml_directives(text, kind);
  Reader reader(text);
  return kind == Kind::apache  ? reader.read_apache()
         : kind == Kind::nginx ? reader.read_nginx()
                               : reader.read_php_ini();
}

}  // namespace charsift::migration
