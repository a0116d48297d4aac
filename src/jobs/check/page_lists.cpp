#include "jobs/check/page_lists.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "charsift/escape.hpp"
#include "document/blocks/garble.hpp"
#include "jobs/check/address.hpp"

namespace charsift::checking {
namespace {

using markup::is_any_of;
using markup::Label;
using markup::Part;

bool may_leave_ascii(std::string_view text, char escape) {
  unsigned bits = 0;
  for (const char c : text) bits |= c == escape ? 0x80 : static_cast<std::uint8_t>(c);
  return bits >= 0x80;
}

void add_name(std::vector<Name>& names, std::string selector, std::string_view where) {
  if (simd::ascii_prefix(selector) < selector.size()) names.push_back({std::move(selector), where});
}

// In a component or a tag library, `href` and `src` can mean anything.
bool is_standard_element(std::string_view name) {
  return !name.empty() && name.find_first_of("-:") == std::string_view::npos;
}

// Tells whether places in a text, in ascending order, are inside `{{ … }}` or `{% … %}`.
class Expressions {
 public:
  explicit Expressions(std::string_view text) : text_(text) {}

  bool contain(std::size_t place) {
    for (; at_ + 1 < place; ++at_) {
      const std::string_view pair = text_.substr(at_, 2);
      inside_ = pair == "{{" || pair == "{%" || (inside_ && pair != "}}" && pair != "%}");
    }
    return inside_;
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  bool inside_ = false;
};

// Finds what only `check` looks for while a page is outlined: references, names and `charset` attributes.
class PieceReader {
 public:
  explicit PieceReader(Page& page) : page_(page), xml_(page.is(DocumentType::xml)), ampersand_(page.text.find('&')) {}

  void operator()(const markup::Piece& piece, const markup::Tag& tag, const markup::Outline& outline) {
    if (piece.part == Part::text && has_ampersand(piece)) {
      read_references(piece.bytes, false, false);
    } else if (piece.part == Part::attribute_value && has_ampersand(piece)) {
      const bool in_url = is_rendered(outline) && is_standard_element(tag.name) && !tag.attributes.empty() &&
                          markup::holds_url(tag.name, tag.attributes.back().name);
      read_references(piece.bytes, true, in_url);
    } else if (piece.part == Part::tag_close && !tag.closes && is_rendered(outline)) {
      for (const markup::Attribute& attribute : tag.attributes) read_attribute(tag.name, attribute, outline);
    } else if (piece.part == Part::declaration && piece.bytes.data() == outline.doctype.data()) {
      read_doctype(outline.doctype);
    }
  }

 private:
  [[nodiscard]] bool is_rendered(const markup::Outline& outline) const {
    return !xml_ || is_any_of(outline.root, "html", "svg");
  }

  bool has_ampersand(const markup::Piece& piece) {
    if (ampersand_ < piece.offset) ampersand_ = page_.text.find('&', piece.offset);
    return ampersand_ < piece.offset + piece.bytes.size();
  }

  void read_doctype(std::string_view doctype) {
    // Browsers give HTML's names to documents with these public identifiers, and read no other DTD.
    has_html_names_ =
        doctype.find("//DTD XHTML") != std::string_view::npos || doctype.find("//DTD MathML") != std::string_view::npos;
    const bool has_dtd = doctype.find_first_of("\"'") != std::string_view::npos;
    may_define_names_ = xml_ && (doctype.ends_with('[') || (has_dtd && !has_html_names_));
  }

  void read_references(std::string_view text, bool in_value, bool in_url) {
    const Context context =
        !xml_ ? (in_value ? Context::attribute : Context::text) : (has_html_names_ ? Context::xhtml : Context::xml);
    Expressions expressions(text);
    article::GarbleWatch watch;
    for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&', at + 1)) {
      escaping::Reference reference = escaping::read_reference(text.substr(at), context);
      const std::string_view shape = watch.add(reference.first, text.substr(at, reference.size));
      if (!shape.empty() && page_.garbled_references.size() < most_faults) page_.garbled_references.push_back(shape);
      // XML allows these, but they are nearly always bytes of windows-1252.
      if (reference.resolved && in_range(reference.number, 0x80, 0x9F))
        reference.error = escaping::ReferenceError::control;
      if (reference.error == escaping::ReferenceError::none && !reference.missing_semicolon) continue;
      if (reference.error == escaping::ReferenceError::unknown_name && may_define_names_) continue;
      // As in `{{ a &&not }}`, which is code.
      if (reference.missing_semicolon && expressions.contain(at)) continue;
      // As in `&#{{ number }};`.
      const std::string_view where = text.substr(at, reference.size), next = page_.after(where);
      if (!reference.resolved && (next.starts_with('{') || next.starts_with("<?") || next.starts_with("<%"))) continue;
      if (page_.bad_references.size() < most_faults) page_.bad_references.push_back({reference, where, in_url});
    }
  }

  void read_attribute(std::string_view element, const markup::Attribute& attribute, const markup::Outline& outline) {
    if (is_any_of(attribute.name, "charset") && is_any_of(element, "a", "link") && (!xml_ || outline.has_head))
      page_.charset_attributes.push_back(attribute.name);
    if (!is_any_of(attribute.name, "class", "id") || !may_leave_ascii(attribute.value, '&')) return;
    const char sigil = attribute.name.size() == 2 ? '#' : '.';
    for (std::string_view rest = attribute.value; !(rest = trim_start(rest)).empty();) {
      const std::string_view word = take_until(rest, ascii_whitespace);
      add_name(page_.names, sigil + unescape(word, Context::attribute).text, word);
    }
  }

  Page& page_;
  bool xml_;
  std::size_t ampersand_;  // The offset of the next one, unless the scan has passed it.
  bool has_html_names_ = false, may_define_names_ = false;
};

// Whether the label is one in a browser's eyes, if perhaps too late or outranked.
bool is_declaration(const Page& page, const Label& label) {
  const std::string_view start = page.after(page.mark()), whole = markup::slice(page.text, label.whole);
  switch (label.kind) {
    case Label::Kind::meta:
      return true;
    case Label::Kind::xml_declaration:
      return whole.data() == (page.is(DocumentType::xml) ? trim_start(start) : start).data();
    case Label::Kind::css_charset:
      return whole.data() == start.data() && markup::css_charset_label(start);
    default:
      return false;
  }
}

void add_declaration(Page& page, const Label& label) {
  constexpr Source sources[] = {Source::meta, Source::xml_declaration, Source::css_charset};
  page.has_computed_label = page.has_computed_label || label.is_computed;
  if (label.is_computed) return;
  const std::string_view where = markup::slice(page.text, label.range), whole = markup::slice(page.text, label.whole);
  // Of a meta element's two labels, `charset` counts.
  if (!page.declarations.empty() && page.declarations.back().whole.data() == whole.data() &&
      page.declarations.back().source == Source::meta) {
    if (label.is_pragma) return;
    page.declarations.pop_back();
  }
  page.declarations.push_back(
      {sources[static_cast<std::size_t>(label.kind)], std::string(trim(where)), where, whole, label.is_pragma});
}

}  // namespace

void fill_lists(Page& page) {
  const bool is_xml = page.is(DocumentType::xml);
  const markup::Outline& outline = page.outline =
      page.is_markup()
          ? markup::outline_markup(page.text, {.dialect = is_xml ? markup::Dialect::xml : markup::Dialect::html,
                                               .server_code = page.server_code,
                                               .observer = PieceReader(page)})
          : markup::outline_css(page.text);
  page.is_whole = outline.has_head || outline.closes_body || (!is_xml && !outline.doctype.empty());
  for (const Label& label : outline.labels) {
    if (is_declaration(page, label)) add_declaration(page, label);
  }
  for (const markup::Link& link : outline.links) {
    const std::string_view url = markup::slice(page.text, link.target);
    if (link.role == markup::Link::Role::resource && is_any_of(link.element, "link")) page.style_sheets.push_back(url);
    if (is_suspect_url(url) && is_standard_element(link.element) && !markup::has_placeholder(url) && is_address(url))
      page.suspect_urls.push_back(url);
  }
  for (const std::string_view selector : outline.selectors) {
    if (may_leave_ascii(selector, '\\')) add_name(page.selectors, markup::unescape_css(selector), selector);
  }
}

}  // namespace charsift::checking
