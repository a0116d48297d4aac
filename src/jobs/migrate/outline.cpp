#include "jobs/migrate/outline.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "jobs/migrate/text.hpp"
#include "syntax/css_scanner.hpp"
#include "syntax/declarations.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::migration {
namespace {

using markup::Attribute;
using markup::Part;
using markup::ServerCode;
using markup::Tag;
using Role = Link::Role;
using Syntax = Link::Syntax;

constexpr std::string_view url_attributes =
    "href src action formaction background cite data poster longdesc lowsrc manifest xlink:href";
constexpr std::string_view page_openers =
    "html head body frameset title meta link base style script noscript iframe center div table font img a p br";

ServerCode server_code_in(std::string_view text, Kind kind) {
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (kind == Kind::php && holds("<?")) return ServerCode::php;
  if ((kind == Kind::php || kind == Kind::page_template) && holds("<%")) return ServerCode::percent;
  return kind != Kind::xml && holds("<!--#") ? ServerCode::ssi : ServerCode::none;
}

std::optional<std::string_view> first_quoted(std::string_view text) {
  take_until(text, "\"'");
  const std::size_t end = text.empty() ? std::string_view::npos : text.find(text[0], 1);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(1, end - 1);
}

// `<!--#include virtual="…" -->`, and the like in template languages: `{include file="…"}`, `{% extends '…' %}`.
void add_includes(std::string_view text, std::string_view keyword, Outline& outline) {
  constexpr std::size_t reach = 1024;
  for (std::size_t at = text.find(keyword); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
    const std::string_view before = trim_end(text.substr(0, at));
    if (!before.ends_with("<!--#") && !before.ends_with('{') && !before.ends_with('%') && !before.ends_with("%@"))
      continue;
    std::string_view rest = trim_start(text.substr(at + keyword.size(), reach));
    const bool is_url = rest.starts_with("virtual");
    if (const auto target = first_quoted(take_until(rest, ">}")))
      outline.links.push_back({range_in(text, *target), is_url ? Syntax::markup : Syntax::file_path, Role::include});
  }
}

markup::CssOutline add_css_links(std::string_view text, ByteRange range, Outline& outline) {
  markup::CssOutline css = markup::scan_css(slice(text, range));
  for (const auto& [address, is_import] : css.urls)
    outline.links.push_back({range_in(text, address), Syntax::css, is_import ? Role::resource : Role::other});
  return css;
}

void extend(std::vector<ByteRange>& ranges, ByteRange next, bool continues) {
  if (continues && !ranges.empty()) {
    ranges.back().end = next.end;
  } else {
    ranges.push_back(next);
  }
}

class MarkupReader {
 public:
  MarkupReader(std::string_view text, Kind kind, Outline& outline)
      : text_(text),
        is_xml_(kind == Kind::xml),
        is_computed_(kind == Kind::php || kind == Kind::page_template),
        outline_(outline) {}

  void read(ServerCode code);

 private:
  void add_tag(const Tag& tag);
  void add_meta(const Tag& meta);
  void add_link(const Tag& tag, const Attribute& attribute);
  void add_candidates(std::string_view list);

  std::string_view text_;
  bool is_xml_, is_computed_;
  bool is_rendered_ = !is_xml_;  // Of XML, only XHTML and SVG have HTML's declarations and links.
  std::string root_;             // The name of the first tag.
  bool has_body_ = false;
  Outline& outline_;
};

void MarkupReader::read(ServerCode code) {
  markup::Scanner scanner(is_xml_ ? markup::Dialect::xml : markup::Dialect::html, code);
  markup::TagReader tags({}, std::numeric_limits<std::size_t>::max());
  markup::MetaPlace meta_place;
  std::vector<ByteRange> styles;
  Part previous = Part::text;
  bool has_other_doctype = false;
  std::string_view rest = text_;
  while (const auto piece = scanner.next(rest, true)) {
    const ByteRange range{piece->offset, piece->offset + piece->bytes.size()};
    if (piece->part == Part::server_code) outline_.server_code.push_back(range);
    if (piece->part == Part::server_code && code == ServerCode::php) php::tokenize(slice(text_, range), outline_.php);
    if (piece->part == Part::style) extend(styles, range, previous == Part::style);
    if (piece->part == Part::script) extend(outline_.scripts, range, previous == Part::script);
    if (root_.empty() && starts_with_any_case(text_.substr(range.begin), "<!doctype"))
      has_other_doctype = !starts_with_any_case(trim_start(text_.substr(range.begin + 9)), "html");
    // Code and the marks of templates can stand before the declaration, since they print nothing.
    if (root_.empty() && outline_.labels.empty() && is_computed_ && !text_.substr(0, range.begin).ends_with("<!--")) {
      if (const auto label =
              piece->bytes.starts_with('<') ? markup::xml_declaration_label(text_.substr(range.begin)) : std::nullopt)
        outline_.labels.push_back({range_in(text_, *label), "xml-declaration"});
    }
    previous = piece->part;
    const Tag* tag = tags.add(*piece);
    meta_place.add(*piece, tag);
    if (tag != nullptr && !tag->closes) add_tag(*tag);
  }
  for (const ByteRange style : styles) add_css_links(text_, style, outline_);
  // Counters and banners were often pasted in above the page's own start. A script may also print a feed, which a
  // meta element would make ill-formed.
  const bool is_html = is_among(root_, page_openers) ? meta_place.is_whole_page() || outline_.has_head || has_body_
                                                     : meta_place.is_whole_page() && !has_other_doctype;
  if (!is_xml_ && is_html) outline_.meta_place = meta_place.offset();
}

void MarkupReader::add_tag(const Tag& tag) {
  if (root_.empty()) {
    root_ = tag.name;
    if (is_xml_) is_rendered_ = root_ == "html" || root_ == "svg";
  }
  if (is_xml_ && std::ranges::any_of(tag.attributes,
                                     [](const Attribute& one) { return lowercase(one.name).ends_with("encoding"); }))
    outline_.settings.push_back(tag.range);
  if (!is_rendered_) return;
  outline_.has_head = outline_.has_head || tag.name == "html" || tag.name == "head";
  has_body_ = has_body_ || tag.name == "body" || tag.name == "frameset";
  if (tag.name == "meta") return add_meta(tag);
  if (tag.name == "form") {
    const auto range_of = [&](std::string_view name) {
      const Attribute* attribute = tag.find(name);
      return attribute != nullptr ? std::optional(attribute->value_range()) : std::nullopt;
    };
    outline_.forms.push_back({tag.range.begin, range_of("action"), range_of("accept-charset")});
  }
  for (const Attribute& attribute : tag.attributes) {
    if (attribute.name == "style") add_css_links(text_, attribute.value_range(), outline_);
    if (attribute.name.starts_with("on") || starts_with_any_case(trim_start(attribute.value), "javascript:") ||
        (attribute.name == "value" && is_among(tag.name, "option param")))
      outline_.inline_code.push_back(attribute.value_range());
    if (attribute.name == "srcset") add_candidates(slice(text_, attribute.value_range()));
    if (is_among(attribute.name, url_attributes) && (attribute.name != "data" || tag.name == "object"))
      add_link(tag, attribute);
  }
}

void MarkupReader::add_meta(const Tag& meta) {
  for (const ByteRange label : markup::meta_labels(meta)) {
    outline_.labels.push_back({label, "meta"});
    if (!outline_.first_meta) outline_.first_meta = meta.range;
  }
  const Attribute* equivalent = meta.find("http-equiv");
  const Attribute* content = meta.find("content");
  if (equivalent == nullptr || content == nullptr || !equals_any_case(equivalent->value, "refresh")) return;
  std::string_view url = trim_start(slice(text_, content->value_range()), "0123456789.;, \t");
  if (starts_with_any_case(url, "url")) url = trim_start(url.substr(3), "= \t");
  outline_.links.push_back({range_in(text_, trim(url, "'\" "))});
}

void MarkupReader::add_link(const Tag& tag, const Attribute& attribute) {
  Link link{range_in(text_, trim(slice(text_, attribute.value_range())))};
  if (is_among(tag.name, "script link a") && &attribute == tag.find(tag.name == "script" ? "src" : "href")) {
    const Attribute* relation = tag.find("rel");
    const Attribute* charset = tag.find("charset");
    if (tag.name == "script" || (tag.name == "link" && relation != nullptr && is_among("stylesheet", relation->value)))
      link.role = Role::resource;
    if (charset != nullptr) link.charset = charset->value_range();
    link.has_integrity = tag.find("integrity") != nullptr;
    link.attribute_place = tag.range.begin + 1 + tag.name.size();
  }
  outline_.links.push_back(link);
}

// https://html.spec.whatwg.org/#parse-a-srcset-attribute
void MarkupReader::add_candidates(std::string_view list) {
  while (!(list = trim_start(list, ", \t\r\n\f")).empty()) {
    const std::string_view url = take_until(list, ascii_whitespace);
    outline_.links.push_back({range_in(text_, trim_end(url, ","))});
    if (!url.ends_with(',')) take_until(list, ",");
  }
}

// The labels and includes in `outline.php`.
void outline_php(std::string_view text, Outline& outline) {
  const php::Tokens tokens = outline.php;
  const auto is_string = [](const php::Token& token) { return token.type == php::Token::Type::string; };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].type != php::Token::Type::word) continue;
    const std::string_view word = tokens[at].text;
    if (is_among(word, "include include_once require require_once readfile virtual")) {
      // In `__DIR__ . '/head.php'` and the like, the last literal names the file.
      const php::Token* last = nullptr;
      for (const php::Token& token : tokens.subspan(at, std::min<std::size_t>(tokens.size() - at, 40))) {
        if (is_string(token)) last = &token;
        if (!is_string(token) && token.text == ";") break;
      }
      if (last != nullptr) outline.links.push_back({range_in(text, last->text), Syntax::file_path, Role::include});
    } else if (is_among(word, "header ini_set") && php::is_call(tokens, at)) {
      const php::Tokens first = php::argument(tokens, at, 0), second = php::argument(tokens, at, 1);
      if (first.empty() || !is_string(first[0])) continue;
      if (equals_any_case(word, "header") && starts_with_any_case(trim_start(first[0].text), "content-type")) {
        for (const php::Token& token : first) {
          if (const auto label = is_string(token) ? charset_parameter(token.text) : std::nullopt)
            outline.labels.push_back({range_in(text, *label), "php-header", true});
          if (is_string(token) && trim_end(token.text, " \\\"'").ends_with('='))
            outline.computed_headers.push_back(range_in(text, word).begin);
        }
      } else if (first[0].text == "default_charset" && second.size() == 1 && is_string(second[0]) &&
                 !second[0].text.empty()) {
        outline.labels.push_back({range_in(text, second[0].text), "php-default-charset", true});
      } else if (first[0].text == "default_charset" && !second.empty() && !second[0].text.empty()) {
        outline.computed_headers.push_back(range_in(text, word).begin);
      }
    }
  }
}

}  // namespace

Outline outline_of(std::string_view text, Kind kind) {
  Outline outline;
  if (kind == Kind::script) outline.scripts.push_back({0, text.size()});
  if (kind == Kind::css) {
    // Browsers heed only one place and spelling, but tools heed the others, so none may keep the old label.
    for (const auto& rule : add_css_links(text, {0, text.size()}, outline).charset_rules) {
      if (!rule.label.empty()) outline.labels.push_back({range_in(text, rule.label), "css-charset"});
    }
  }
  if (!is_page(kind) && kind != Kind::xml) return outline;

  if (const auto label = markup::xml_declaration_label(trim_start(text)))
    outline.labels.push_back({range_in(text, *label), "xml-declaration"});
  MarkupReader(text, kind, outline).read(server_code_in(text, kind));
  outline_php(text, outline);
  if (is_page(kind)) add_includes(text, "include", outline);
  if (kind == Kind::page_template) add_includes(text, "extends", outline);
  return outline;
}

std::optional<std::string_view> charset_parameter(std::string_view value) {
  auto label = markup::content_label(value);
  if (!label) return std::nullopt;
  // In code, escaped quotes can surround it, and `\r\n` follow it.
  std::string_view rest = trim_start(*label, "\\\"'");
  label = take_until(rest, "\\\"'");
  return label->empty() || equals_any_case(*label, "binary") ? std::nullopt : label;
}

}  // namespace charsift::migration
