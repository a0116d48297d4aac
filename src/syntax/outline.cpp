#include "syntax/outline.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "syntax/code_outline.hpp"
#include "syntax/page_directive.hpp"

namespace charsift::markup {
namespace {

using Role = Link::Role;

std::optional<std::string_view> first_quoted(std::string_view text) {
  take_until(text, "\"'");
  const std::size_t end = text.empty() ? std::string_view::npos : text.find(text[0], 1);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(1, end - 1);
}

CssOutline add_css_links(std::string_view text, ByteRange range, Outline& outline) {
  CssOutline css = scan_css(slice(text, range));
  for (const auto& [address, is_import] : css.urls)
    outline.links.push_back({range_in(text, address), Link::Syntax::css, is_import ? Role::resource : Role::other});
  return css;
}

void add_style_sheet(std::string_view text, ByteRange range, Outline& outline) {
  const CssOutline css = add_css_links(text, range, outline);
  outline.charset_rules.insert(outline.charset_rules.end(), css.charset_rules.begin(), css.charset_rules.end());
  outline.selectors.insert(outline.selectors.end(), css.selectors.begin(), css.selectors.end());
}

void add_range(std::vector<ByteRange>& ranges, ByteRange next, bool continues) {
  if (continues && !ranges.empty()) {
    ranges.back().end = next.end;
  } else {
    ranges.push_back(next);
  }
}

bool opens_page(std::string_view name) {
  return is_any_of(name, "html", "head", "body", "frameset", "title", "meta", "link", "base", "style", "script",
                   "noscript", "iframe", "center", "div", "table", "font", "img", "a", "p", "br");
}

// ASP is VBScript unless it says otherwise. Visual Basic shows by the way it ends a block.
code::Syntax syntax_of(std::string_view text, Platform platform) {
  if (platform == Platform::php) return code::Syntax::php;
  if (platform == Platform::perl) return code::Syntax::perl;
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  const auto first = directive_in(trim_start(text));
  const std::string_view language = first ? first->find("language").value_or("") : "";
  const bool is_basic = !language.empty()
                            ? starts_with_any_case(language, "vb")
                            : platform == Platform::asp || holds("End Sub") || holds("End Class") || holds("End If");
  return is_basic && platform != Platform::jsp ? code::Syntax::basic : code::Syntax::c_like;
}

class MarkupReader {
 public:
  MarkupReader(std::string_view text, const MarkupOptions& options, Outline& outline)
      : text_(text), options_(options), is_xml_(options.dialect == Dialect::xml), outline_(outline) {}

  void read();

 private:
  void add_piece(const Piece& piece);
  void add_server_code();
  void add_jsp_tags();
  void add_xml_declaration(std::string_view from);
  void add_tag(const Tag& tag);
  void add_page_structure(const Tag& tag);
  void add_attribute(const Tag& tag, const Attribute& attribute);
  void add_meta(const Tag& meta);
  void add_link(const Tag& tag, const Attribute& attribute);
  void add_image_candidates(const Tag& tag, std::string_view list);

  std::string_view text_;
  const MarkupOptions& options_;
  bool is_xml_;
  Outline& outline_;
  std::vector<ByteRange> styles_, server_scripts_;
  Part previous_ = Part::text;
  bool has_body_ = false, in_xml_style_ = false, in_server_script_ = false;
};

void MarkupReader::read() {
  std::string_view start = text_;
  take_prefix(start, "\uFEFF");
  add_xml_declaration(trim_start(start));

  Scanner scanner(options_.dialect, options_.server_code);
  TagReader tags = TagReader::for_text(text_);
  MetaPlace meta_place;
  const auto add = [&](const Piece& piece, const Tag* tag) {
    meta_place.add(piece, tag);
    if (tag != nullptr) add_tag(*tag);
    if (options_.observer) options_.observer(piece, tags.latest(), outline_);
  };
  std::size_t ampersand = text_.find('&');
  for (std::string_view rest = text_; !rest.empty();) {
    const std::size_t at = text_.size() - rest.size();
    if (ampersand < at) ampersand = text_.find('&', at);
    const bool may_take_tag = rest[0] == '<' && !outline_.root.empty();
    if (const Tag* tag = may_take_tag ? tags.take_whole(scanner, rest, ampersand - at) : nullptr) {
      previous_ = Part::tag_open;
      add({Part::tag_close, text_.substr(tag->range.end - 1, 1), tag->range.end - 1}, tag);
    } else if (const auto piece = scanner.next(rest, true)) {
      tag = tags.add(*piece);
      if (piece->part <= Part::tag_open) add_piece(*piece);
      add(*piece, tag);
    }
  }
  for (const ByteRange style : styles_) add_style_sheet(text_, style, outline_);
  add_server_code();

  // Counters and banners were often pasted in above the page's own start. A script may also print a feed, which a
  // meta element would make ill-formed.
  const std::string_view doctype = outline_.doctype;
  const bool has_other_doctype = !doctype.empty() && !starts_with_any_case(trim_start(doctype.substr(7)), "html");
  const bool is_html = opens_page(outline_.root) ? meta_place.is_whole_page() || outline_.has_head || has_body_
                                                 : meta_place.is_whole_page() && !has_other_doctype;
  if (!is_xml_ && is_html) outline_.meta_place = meta_place.offset();
}

void MarkupReader::add_piece(const Piece& piece) {
  const ByteRange range{piece.offset, piece.offset + piece.bytes.size()};
  const Part part = piece.part;
  if (part == Part::server_code) {
    outline_.server_code.push_back(range);
  } else if (part == Part::style || (in_xml_style_ && (part == Part::text || part == Part::cdata))) {
    add_range(styles_, range, previous_ == part);
  } else if (part == Part::script) {
    add_range(in_server_script_ ? server_scripts_ : outline_.scripts, range, previous_ == part);
  }
  previous_ = part;
  if (!outline_.root.empty()) return;

  if (part == Part::declaration && starts_with_any_case(piece.bytes, "doctype")) outline_.doctype = slice(text_, range);
  // Code and the marks of templates can stand before the declaration, since they print nothing.
  const bool is_computed = options_.is_template || !outline_.server_code.empty();
  if (is_computed && outline_.labels.empty() && !text_.substr(0, range.begin).ends_with("<!--"))
    add_xml_declaration(text_.substr(range.begin));
}

void MarkupReader::add_xml_declaration(std::string_view from) {
  const auto label = xml_declaration_label(from.substr(0, prescan_limit));
  if (!label) return;
  const ByteRange whole = range_in(text_, from.substr(0, from.find('>') + 1));
  outline_.labels.push_back({Label::Kind::xml_declaration, range_in(text_, *label), whole, has_placeholder(*label)});
}

void MarkupReader::add_tag(const Tag& tag) {
  in_xml_style_ = is_xml_ && !tag.closes && tag.name == "style" && !slice(text_, tag.range).ends_with("/>");
  if (tag.closes) {
    outline_.closes_body = outline_.closes_body || (has_body_ && is_any_of(tag.name, "body"));
    return;
  }
  if (outline_.root.empty()) outline_.root = tag.name;
  in_server_script_ = decodes_sources(options_.platform) && tag.find("runat") != nullptr;
  const auto names_encoding = [](const Attribute& one) {
    return one.name.size() >= 8 && is_any_of(one.name.substr(one.name.size() - 8), "encoding");
  };
  if (is_xml_ && std::ranges::any_of(tag.attributes, names_encoding)) outline_.settings.push_back(tag.range);
  // Of XML, only XHTML and SVG have HTML's links, and only XHTML its declarations.
  if (is_xml_ && !is_any_of(outline_.root, "html", "svg")) return;
  if (!is_xml_ || is_any_of(outline_.root, "html")) add_page_structure(tag);
  for (const Attribute& attribute : tag.attributes) add_attribute(tag, attribute);
}

void MarkupReader::add_page_structure(const Tag& tag) {
  if (is_any_of(tag.name, "meta")) {
    add_meta(tag);
  } else if (is_any_of(tag.name, "html", "head")) {
    outline_.has_head = true;
    if (outline_.head_tag.empty() && is_any_of(tag.name, "head")) outline_.head_tag = slice(text_, tag.range);
  } else if (is_any_of(tag.name, "body", "frameset")) {
    has_body_ = true;
  } else if (is_any_of(tag.name, "form")) {
    const auto range_of = [&](std::string_view name) {
      const Attribute* attribute = tag.find(name);
      return attribute != nullptr ? std::optional(attribute->value_range()) : std::nullopt;
    };
    const Attribute* method = tag.find("method");
    outline_.forms.push_back({tag.range.begin, range_of("action"), range_of("accept-charset"),
                              method != nullptr && is_any_of(method->value, "post")});
  }
}

void MarkupReader::add_attribute(const Tag& tag, const Attribute& attribute) {
  const std::string_view name = attribute.name, value = attribute.value;
  const bool is_url = holds_url(tag.name, name);
  if (is_url) {
    add_link(tag, attribute);
  } else if (is_any_of(name, "srcset")) {
    add_image_candidates(tag, value);
  } else if (is_any_of(name, "style") && value.find('(') != std::string_view::npos) {
    add_css_links(text_, attribute.value_range(), outline_);
  }
  if (is_any_of(name.substr(0, 2), "on") || (is_url && is_any_of(trim_start(value).substr(0, 11), "javascript:")) ||
      (is_any_of(name, "value") && is_any_of(tag.name, "option", "param")))
    outline_.inline_code.push_back(attribute.value_range());
}

void MarkupReader::add_meta(const Tag& meta) {
  for (const Label& label : meta_labels(meta)) {
    outline_.labels.push_back(label);
    if (!outline_.first_meta && label.range.size() > 0) outline_.first_meta = meta.range;
  }
  const Attribute* equivalent = meta.find("http-equiv");
  const Attribute* content = meta.find("content");
  if (equivalent == nullptr || content == nullptr || !is_any_of(equivalent->value, "refresh")) return;
  std::string_view url = trim_start(content->value, "0123456789.;, \t");
  if (starts_with_any_case(url, "url")) url = trim_start(url.substr(3), "= \t");
  outline_.links.push_back({range_in(text_, trim(url, "'\" "))});
}

void MarkupReader::add_link(const Tag& tag, const Attribute& attribute) {
  Link link{.target = range_in(text_, trim(attribute.value)), .element = tag.name};
  const bool is_script = is_any_of(tag.name, "script");
  if ((is_script || is_any_of(tag.name, "link", "a")) && &attribute == tag.find(is_script ? "src" : "href")) {
    const Attribute* relation = is_any_of(tag.name, "link") ? tag.find("rel") : nullptr;
    if (is_script || (relation != nullptr && lowercase(relation->value).find("stylesheet") != std::string::npos))
      link.role = Role::resource;
    if (const Attribute* charset = tag.find("charset")) link.charset = charset->value_range();
    link.has_integrity = tag.find("integrity") != nullptr;
  }
  outline_.links.push_back(link);
}

// https://html.spec.whatwg.org/#parse-a-srcset-attribute
void MarkupReader::add_image_candidates(const Tag& tag, std::string_view list) {
  // The parts of a computed list are no addresses as they stand.
  const std::string_view element = has_placeholder(list) ? std::string_view() : tag.name;
  while (!(list = trim_start(list, ", \t\r\n\f")).empty()) {
    const std::string_view url = take_until(list, ascii_whitespace);
    outline_.links.push_back({.target = range_in(text_, trim_end(url, ",")), .element = element});
    if (!url.ends_with(',')) take_until(list, ",");
  }
}

void MarkupReader::add_server_code() {
  const Platform platform = options_.server_code == ServerCode::php ? Platform::php : options_.platform;
  const bool reads_code = platform == Platform::php || decodes_sources(platform);
  const code::Syntax syntax = reads_code ? syntax_of(text_, platform) : code::Syntax::c_like;
  for (const ByteRange range : outline_.server_code) {
    const std::string_view block = slice(text_, range);
    if (const auto directive = directive_in(block)) {
      for (const Label& label : directive_labels(*directive, text_)) outline_.labels.push_back(label);
    } else if (reads_code && !block.starts_with("<%--") && !block.starts_with("<!--")) {
      code::tokenize(platform == Platform::php ? block : trim(block.substr(2), "=%>"), syntax, outline_.tokens);
    }
  }
  if (!reads_code) return;
  for (const ByteRange script : server_scripts_) code::tokenize(slice(text_, script), syntax, outline_.tokens);
  if (platform == Platform::jsp) add_jsp_tags();
  add_code_labels(text_, platform, outline_);
  add_file_uses(text_, platform, syntax, outline_);
}

// The server heeds these also where a browser would see no tag, as in a script or a comment.
void MarkupReader::add_jsp_tags() {
  for (std::size_t at = text_.find('<'); at != std::string_view::npos; at = text_.find('<', at + 1)) {
    std::string_view rest = text_.substr(at + 1);
    const bool is_directive = take_prefix(rest, "jsp:directive.");
    if (!is_directive && !rest.starts_with("jsp:include") && !rest.starts_with("c:import")) continue;
    const auto code = std::ranges::upper_bound(outline_.server_code, at, {}, &ByteRange::end);
    if (code != outline_.server_code.end() && code->begin <= at) continue;
    const PageDirective tag = read_page_directive(rest);
    for (const Label& label : directive_labels(tag, text_)) outline_.labels.push_back(label);
    if (const auto file = tag.find("file")) {
      outline_.links.push_back({range_in(text_, *file), Link::Syntax::file_path, Role::include});
    } else if (auto page = tag.find(tag.name == "c:import" ? "url" : "page");
               page && page->find("://") == std::string_view::npos) {
      outline_.file_uses.push_back({at, name_pattern(take_until(*page, "?")), FileUse::Mode::served});
    }
  }
}

// Servers take `<!--#include file="a" -->` in any letter case, and IIS also with spaces around the `#`.
void add_server_side_includes(std::string_view text, std::string_view keyword, Outline& outline) {
  for (std::size_t at = text.find("<!--"); at != std::string_view::npos; at = text.find("<!--", at + 1)) {
    std::string_view rest = trim_start(text.substr(at + 4, TagReader::longest_tag));
    if (!take_prefix(rest, "#")) continue;
    rest = trim_start(rest);
    if (!starts_with_any_case(rest, keyword)) continue;
    rest = trim_start(rest.substr(keyword.size()));
    const std::string_view attribute = take_until(rest, "\t\r\n =>");
    rest = trim_start(rest);
    if (!take_prefix(rest, "=")) continue;
    rest = trim_start(rest);
    const auto target = rest.starts_with('"') || rest.starts_with('\'') ? first_quoted(rest)
                                                                        : trim_end(take_until(rest, "\t\r\n >"), "-");
    if (!target) continue;
    if (is_any_of(attribute, "cmd")) {
      add_command_uses(at, name_pattern(*target), outline);
    } else {
      const Link::Syntax syntax = is_any_of(attribute, "virtual") ? Link::Syntax::markup : Link::Syntax::file_path;
      outline.links.push_back({range_in(text, *target), syntax, Role::include});
    }
  }
}

}  // namespace

Outline outline_markup(std::string_view text, const MarkupOptions& options) {
  Outline outline;
  MarkupReader(text, options, outline).read();
  return outline;
}

Outline outline_program(std::string_view text, Platform platform) {
  Outline outline;
  const code::Syntax syntax = syntax_of(text, platform);
  code::tokenize(text, syntax, outline.tokens);
  add_code_labels(text, platform, outline);
  add_file_uses(text, platform, syntax, outline);
  return outline;
}

Outline outline_css(std::string_view text) {
  Outline outline;
  add_style_sheet(text, {text.starts_with("\uFEFF") ? 3U : 0U, text.size()}, outline);
  // Browsers heed only one place and spelling, but tools heed the others.
  for (const auto& [rule, label] : outline.charset_rules) {
    outline.labels.push_back(
        {Label::Kind::css_charset, range_in(text, label), range_in(text, rule), has_placeholder(label)});
  }
  return outline;
}

void add_includes(std::string_view text, std::string_view keyword, Outline& outline) {
  constexpr std::size_t reach = 1024;
  add_server_side_includes(text, keyword, outline);
  for (std::size_t at = text.find(keyword); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
    const std::string_view before = trim_end(text.substr(0, at));
    if (!before.ends_with('{') && !before.ends_with('%') && !before.ends_with("%@")) continue;
    std::string_view rest = text.substr(at + keyword.size(), reach);
    if (const auto target = first_quoted(take_until(rest, ">}")))
      outline.links.push_back({range_in(text, *target), Link::Syntax::file_path, Role::include});
  }
}

bool holds_url(std::string_view element, std::string_view attribute) {
  if (is_any_of(attribute, "href", "src", "xlink:href", "lowsrc", "longdesc")) return true;
  return is_any_of(attribute, "action", "formaction", "poster", "background", "cite", "data", "manifest") &&
         is_any_of(element, "form", "button", "input", "video", "body", "table", "thead", "tbody", "tfoot", "tr", "td",
                   "th", "blockquote", "q", "del", "ins", "object", "html");
}

std::optional<std::string_view> charset_parameter(std::string_view value) {
  auto label = content_label(value);
  if (!label) return std::nullopt;
  // In code, escaped quotes can surround it, and `\r\n` follow it.
  std::string_view rest = trim_start(*label, "\\\"'");
  label = take_until(rest, "\\\"'");
  return label->empty() || equals_any_case(*label, "binary") ? std::nullopt : label;
}

}  // namespace charsift::markup
