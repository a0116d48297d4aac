#include "jobs/check/outline.hpp"

#include <algorithm>

#include "base/simd/scan.hpp"
#include "charsift/escape.hpp"
#include "document/blocks/garble.hpp"
#include "jobs/check/address.hpp"
#include "syntax/declarations.hpp"
#include "syntax/scanner.hpp"

namespace charsift::checking {
namespace {

using markup::Part;

// `words` are in lower case. As their sizes are constants, each test comes down to a few instructions.
template <std::size_t... Sizes>
bool is_any_of(std::string_view word, const char (&... words)[Sizes]) {
  return ((word.size() == Sizes - 1 && std::equal(words, words + Sizes - 1, word.data(),
                                                  [](char known, char c) { return known == to_lower(c); })) ||
          ...);
}

bool may_leave_ascii(std::string_view text, char escape) {
  unsigned bits = 0;
  for (const char c : text) bits |= c == escape ? 0x80 : static_cast<std::uint8_t>(c);
  return bits >= 0x80;
}

void add_name(std::vector<Name>& names, std::string selector, std::string_view where) {
  if (simd::ascii_prefix(selector) < selector.size()) names.push_back({std::move(selector), where});
}

// The view from the start of `first` to the end of `last`.
std::string_view span_of(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<std::size_t>(last.data() + last.size() - first.data())};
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

// Unlike `markup::TagReader` it copies nothing, because the whole text is at hand.
class Outliner {
 public:
  explicit Outliner(Page& page) : page_(page), xml_(page.is(DocumentType::xml)) {}

  void run() {
    markup::Scanner scanner(xml_ ? markup::Dialect::xml : markup::Dialect::html, page_.server_code);
    std::string_view rest = page_.text;
    ampersand_ = rest.find('&');
    while (const auto piece = scanner.next(rest, true)) add(*piece);
    finish_style();
  }

 private:
  struct Attribute {
    std::string_view name, value;
  };

  void add(const markup::Piece& piece) {
    const std::string_view bytes = piece.bytes;
    switch (piece.part) {
      case Part::tag_open:
        tag_ = bytes;
        attributes_.clear();
        break;
      case Part::tag_name:
        name_ = piece.begins ? bytes : span_of(name_, bytes);
        break;
      case Part::attribute_name:
        if (piece.begins) attributes_.push_back({bytes, bytes.substr(bytes.size())});
        break;
      case Part::server_code:
        if (piece.in_value) extend_value(piece);
        break;
      case Part::attribute_value:
        extend_value(piece);
        if (has_ampersand(piece)) read_references(bytes, true);
        break;
      case Part::tag_close:
        finish_tag(span_of(tag_, bytes));
        break;
      case Part::text:
        if (has_ampersand(piece)) read_references(bytes, false);
        if (in_xml_style_) outline_css(page_, bytes);
        break;
      case Part::cdata:
        if (in_xml_style_) outline_css(page_, bytes);
        break;
      case Part::style:
        style_ = style_.empty() ? bytes : span_of(style_, bytes);
        break;
      case Part::declaration:
        if (page_.root.empty() && starts_with_any_case(bytes, "doctype")) read_doctype(bytes);
        break;
      default:
        break;
    }
  }

  void extend_value(const markup::Piece& piece) {
    if (attributes_.empty()) return;
    std::string_view& value = attributes_.back().value;
    value = piece.begins ? piece.bytes : span_of(value, piece.bytes);
  }

  bool has_ampersand(const markup::Piece& piece) {
    if (ampersand_ < piece.offset) ampersand_ = page_.text.find('&', piece.offset);
    return ampersand_ < piece.offset + piece.bytes.size();
  }

  void read_doctype(std::string_view doctype) {
    page_.doctype = doctype;
    page_.is_whole = !xml_;
    // Browsers give HTML's names to documents with these public identifiers, and read no other DTD.
    has_html_names_ =
        doctype.find("//DTD XHTML") != std::string_view::npos || doctype.find("//DTD MathML") != std::string_view::npos;
    const bool has_dtd = doctype.find_first_of("\"'") != std::string_view::npos;
    may_define_names_ = xml_ && (doctype.ends_with('[') || (has_dtd && !has_html_names_));
  }

  void read_references(std::string_view text, bool in_value) {
    const Context context =
        !xml_ ? (in_value ? Context::attribute : Context::text) : (has_html_names_ ? Context::xhtml : Context::xml);
    const bool in_url = in_value && !attributes_.empty() && holds_url(attributes_.back().name);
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

  [[nodiscard]] bool holds_url(std::string_view attribute) const {
    // In other kinds of XML, these names can mean anything.
    if (xml_ && !page_.is_whole && page_.root != "svg") return false;
    // So they can in a component or a tag library.
    if (is_any_of(attribute, "href", "src", "xlink:href"))
      return std::ranges::none_of(name_, [](char c) { return c == '-' || c == ':'; });
    return is_any_of(attribute, "action", "formaction", "poster", "background") &&
           is_any_of(name_, "form", "button", "input", "video", "body", "table", "tr", "td", "th");
  }

  [[nodiscard]] const Attribute* find(std::string_view name) const {
    const auto found =
        std::ranges::find_if(attributes_, [&](const auto& one) { return equals_any_case(one.name, name); });
    return found == attributes_.end() ? nullptr : &*found;
  }

  void finish_tag(std::string_view tag) {
    finish_style();
    const bool closes = tag[1] == '/';
    in_xml_style_ = xml_ && !closes && name_ == "style" && !tag.ends_with("/>");
    if (closes) {
      if (has_body_ && is_any_of(name_, "body")) page_.is_whole = true;
      return;
    }
    if (page_.root.empty()) page_.root = name_;
    if (name_.size() == 4) read_structure(tag);
    for (const Attribute& attribute : attributes_) read_attribute(attribute);
  }

  void read_structure(std::string_view tag) {
    if (xml_ && page_.root != "html") return;
    if (is_any_of(name_, "meta")) {
      read_meta(tag);
    } else if (is_any_of(name_, "link")) {
      const Attribute *relation = find("rel"), *href = find("href");
      if (relation != nullptr && href != nullptr &&
          lowercase(relation->value).find("stylesheet") != std::string::npos) {
        page_.style_sheets.push_back(href->value);
      }
    } else if (is_any_of(name_, "head")) {
      page_.is_whole = true;
      if (page_.head_tag.empty()) page_.head_tag = tag;
    } else if (is_any_of(name_, "html")) {
      page_.is_whole = true;
    } else if (is_any_of(name_, "body")) {
      has_body_ = true;
    }
  }

  void read_meta(std::string_view tag) {
    const Attribute *charset = find("charset"), *equivalent = find("http-equiv"), *content = find("content");
    const bool pragma = charset == nullptr;
    if (pragma &&
        (equivalent == nullptr || content == nullptr || !equals_any_case(equivalent->value, "content-type"))) {
      return;
    }
    const std::string_view value = pragma ? content->value : charset->value;
    if (has_placeholder(value)) {
      page_.has_computed_label = true;
    } else if (const auto label = pragma ? markup::content_label(value) : value) {
      page_.declarations.push_back({Source::meta, std::string(trim(*label)), *label, tag, pragma});
    }
  }

  void read_attribute(const Attribute& attribute) {
    const auto& [name, value] = attribute;
    if (is_any_of(name, "class", "id")) {
      if (may_leave_ascii(value, '&')) read_names(name.size() == 2 ? '#' : '.', value);
    } else if (holds_url(name)) {
      if (is_suspect_url(value) && !has_placeholder(value) && is_address(trim(value)))
        page_.suspect_urls.push_back(trim(value));
    } else if (is_any_of(name, "charset") && is_any_of(name_, "a", "link") && (!xml_ || page_.is_whole)) {
      page_.charset_attributes.push_back(name);
    }
  }

  void read_names(char sigil, std::string_view value) {
    if (xml_ && !page_.is_whole && page_.root != "svg") return;
    while (!(value = trim_start(value)).empty()) {
      const std::string_view word = take_until(value, ascii_whitespace);
      add_name(page_.names, sigil + unescape(word, Context::attribute).text, word);
    }
  }

  void finish_style() {
    if (!style_.empty()) outline_css(page_, style_);
    style_ = {};
  }

  Page& page_;
  bool xml_;
  bool has_html_names_ = false, may_define_names_ = false;
  bool has_body_ = false, in_xml_style_ = false;
  std::size_t ampersand_ = 0;  // The offset of the next one, unless the scan has passed it.
  std::string_view tag_, name_, style_;
  std::vector<Attribute> attributes_;
};

}  // namespace

void outline_markup(Page& page) { Outliner(page).run(); }

void outline_css(Page& page, std::string_view sheet) {
  const markup::CssOutline outline = markup::scan_css(sheet);
  page.charset_rules.insert(page.charset_rules.end(), outline.charset_rules.begin(), outline.charset_rules.end());
  for (const std::string_view selector : outline.selectors) {
    if (may_leave_ascii(selector, '\\')) add_name(page.selectors, markup::unescape_css(selector), selector);
  }
}

}  // namespace charsift::checking
