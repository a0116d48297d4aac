#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "syntax/tag_reader.hpp"

// Where documents name their encoding. A label is given as it is written, known or not.
namespace charsift::markup {

/// Browsers look for a declaration in this many bytes before they start to parse.
inline constexpr std::size_t prescan_limit = 1024;

/// In an XML declaration at the very start of `head`.
[[nodiscard]] std::optional<std::string_view> xml_declaration_label(std::string_view head);

/// In an `@charset` rule at the very start of `head`.
[[nodiscard]] std::optional<std::string_view> css_charset_label(std::string_view head);

/// In the value of a meta element's `content`.
[[nodiscard]] std::optional<std::string_view> content_label(std::string_view content);

/// The `content` attribute of a meta element whose `http-equiv` is `content-type`.
[[nodiscard]] const Attribute* pragma_content(const Tag& meta);

/// A place where a document names its own encoding.
struct Label {
  enum class Kind : std::uint8_t {
    meta,
    xml_declaration,
    css_charset,
    request_charset,  ///< What code takes the data of forms for.
    page_encoding,    ///< JSP's `pageEncoding`, or classic ASP's `CodePage`: how the server reads this file.
    php_header,
    php_default_charset,
    code_charset,       ///< What other code, or a directive, sends.
    page_content_type,  ///< JSP's `contentType`, which also stands in for a missing `pageEncoding`.
  };

  Kind kind;
  ByteRange range;
  ByteRange whole;           ///< The tag or rule.
  bool is_computed = false;  ///< A template or server code fills it in.
  bool is_pragma = false;    ///< It is in a meta element's `content`.

  /// Whether it goes out as an HTTP header, and so outranks the others.
  [[nodiscard]] bool is_header() const noexcept { return kind >= Kind::php_header; }
  /// Whether a server reads it, and not a browser.
  [[nodiscard]] bool is_in_code() const noexcept { return kind >= Kind::request_charset; }
  /// Whether it tells the server how to read this very file.
  [[nodiscard]] bool names_source() const noexcept {
    return kind == Kind::page_encoding || kind == Kind::page_content_type;
  }
};

/// As in reports: `php-header`.
[[nodiscard]] std::string_view name(Label::Kind kind) noexcept;

/// Where a meta element names an encoding: in `charset`, in a pragma's `content`, or in both. A label may be empty.
[[nodiscard]] std::vector<Label> meta_labels(const Tag& meta);

/// Whether a value holds a placeholder of one of the common template languages.
[[nodiscard]] bool has_placeholder(std::string_view value) noexcept;

/// Browsers do not reorder the text of a page that is labelled ISO-8859-8, since it is written from left to right.
/// These are the rules that Chromium and WebKit, and else https://html.spec.whatwg.org/#bidi-rendering, apply to it.
inline constexpr std::string_view visual_order_style =
    "<style>html{-webkit-rtl-ordering:visual}@supports not (-webkit-rtl-ordering:visual)"
    "{*{unicode-bidi:bidi-override}input,textarea{unicode-bidi:normal}}</style>";

/// Finds where a page that lacks a meta element should get one.
class MetaPlace {
 public:
  /// Takes each piece from the start of the page, with the tag that it ends, if any.
  void add(const Piece& piece, const Tag* tag) {
    if (!final_) add_early(piece, tag);
  }

  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_; }
  /// Whether the document starts as a page does, and is no fragment of one.
  [[nodiscard]] bool is_whole_page() const noexcept { return whole_page_; }

 private:
  void add_early(const Piece& piece, const Tag* tag);

  std::uint64_t offset_ = 0;
  bool whole_page_ = false, final_ = false;
};

}  // namespace charsift::markup
