#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "base/utf8.hpp"
#include "document/blocks/doctype.hpp"
#include "syntax/scanner.hpp"
#include "text/escape/lenient.hpp"

namespace charsift::article {

/// A piece of a block. In XML's document type declaration, a literal in which references are read is an
/// `attribute_value`, and all else is `declaration`.
struct Run {
  markup::Part part;
  std::string_view text;
  bool begins = false;  ///< As in `markup::Piece`.
  char quote = 0;       ///< Around an attribute value.
  bool in_doctype = false;
  bool holds_html = false;  ///< It is text or CDATA of XML that shows a tag or reference of HTML, as feeds carry it.

  [[nodiscard]] bool has_references() const noexcept {
    return part == markup::Part::text || part == markup::Part::attribute_value;
  }
};

/// Whether text or CDATA of XML has what prose hardly has: an end tag, a tag with an attribute, `<p>` or `<br>`; or, in
/// CDATA, a reference.
[[nodiscard]] bool shows_html(const markup::Piece& piece);

/// Tells the parts of one document apart, block by block, and reads the references in them.
class Walker {
 public:
  explicit Walker(markup::Dialect dialect) noexcept : scanner_(dialect) {}

  /// Calls `visit(run)` for every byte of the next block, in order.
  template <typename Visit>
  void walk(std::string_view block, Visit visit) {
    if (std::exchange(first_, false) && is_xml()) {
      Doctype doctype = find_doctype(block);
      entities_ = std::move(doctype.entities);
      if (!doctype.text.empty()) {
        scan({block.data(), doctype.text.data()}, visit);
        split(doctype, visit);
        block = {doctype.text.end(), block.end()};
      }
    }
    scan(block, visit);
  }

  /// The reference that starts `text`, in a run of `part`. An entity that the document declares is not resolved, and
  /// has no error.
  [[nodiscard]] escaping::Reference reference(std::string_view text, markup::Part part) const {
    if (!is_xml())
      return escaping::read_leniently(text, part == markup::Part::text ? Context::text : Context::attribute);
    const escaping::Reference found = escaping::read_leniently(text, Context::xhtml);
    const bool declared =
        found.spelling == escaping::Spelling::named && entities_.names.contains(text.substr(1, found.size - 2));
    return declared ? escaping::Reference{.size = found.size, .spelling = found.spelling} : found;
  }

  /// A reference to a character beyond ASCII that starts `text`, in the HTML that `run` holds: `&#8217;` in CDATA, and
  /// `&amp;#8217;` in text. If there is none, it is not resolved.
  [[nodiscard]] static escaping::Reference inner_reference(std::string_view text, const Run& run) {
    constexpr std::size_t longest = 40;
    const std::size_t escape = run.part == markup::Part::cdata ? 0 : 4;
    if (!run.holds_html || (escape > 0 && !text.starts_with("&amp;"))) return {};
    escaping::Reference found =
        escaping::read_leniently('&' + std::string(text.substr(1 + escape, longest)), Context::xhtml);
    if (!found.resolved || is_ascii(found.first) || !is_scalar_value(found.number)) return {};
    found.size += escape;
    return found;
  }

  [[nodiscard]] const Entities& entities() const noexcept { return entities_; }

 private:
  [[nodiscard]] bool is_xml() const noexcept { return scanner_.dialect() == markup::Dialect::xml; }

  // A block never ends in a delimiter, so the scanner need not wait, and its pieces point into the block.
  template <typename Visit>
  void scan(std::string_view text, Visit& visit) {
    while (const auto piece = scanner_.next(text, true)) {
      visit(Run{piece->part, piece->bytes, piece->begins, scanner_.quote(), false, is_xml() && shows_html(*piece)});
    }
  }

  template <typename Visit>
  static void split(const Doctype& doctype, Visit& visit) {
    const char* done = doctype.text.data();
    for (const std::string_view literal : doctype.literals) {
      visit(Run{.part = markup::Part::declaration, .text = {done, literal.data()}, .in_doctype = true});
      visit(Run{.part = markup::Part::attribute_value, .text = literal, .in_doctype = true});
      done = literal.data() + literal.size();
    }
    visit(Run{.part = markup::Part::declaration, .text = {done, doctype.text.end()}, .in_doctype = true});
  }

  markup::Scanner scanner_;
  Entities entities_;
  bool first_ = true;
};

}  // namespace charsift::article
