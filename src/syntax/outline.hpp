#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <string>
#include "charsift/stage.hpp"
#include "syntax/code_tokens.hpp"
#include "syntax/css_scanner.hpp"
#include "syntax/declarations.hpp"
#include "syntax/platform.hpp"

// The one pass over a document that finds its declarations, links and server code. The text is in any encoding that
// extends ASCII, and all views point into it.
namespace charsift::markup {

inline std::string_view slice(std::string_view text, ByteRange range) { return text.substr(range.begin, range.size()); }

/// Where `part`, a view into `text`, stands.
inline ByteRange range_in(std::string_view text, std::string_view part) {
  const auto begin = static_cast<std::uint64_t>(part.data() - text.data());
  return {begin, begin + part.size()};
}

struct Link {
  enum class Syntax : std::uint8_t { markup, css, file_path };
  enum class Role : std::uint8_t {
    other,
    include,   ///< Its bytes become part of this document.
    resource,  ///< A script or style sheet, which is read in the page's encoding unless something else is said.
  };

  ByteRange target;
  Syntax syntax = Syntax::markup;
  Role role = Role::other;
  bool has_integrity = false;        ///< The browser checks a hash of the target.
  std::string_view element;          ///< The name in the tag, if the link is an attribute's.
  std::optional<ByteRange> charset;  ///< The value of the element's `charset`.
};

struct Form {
  std::uint64_t offset;
  std::optional<ByteRange> action, accept_charset;
  bool is_posted = false;
};

/// A place where server code takes in another file.
struct FileUse {
  enum class Mode : std::uint8_t {
    include,  ///< It is run, or printed as it is.
    bytes,    ///< The code gets its bytes.
    decoded,  ///< It is read in an encoding that the code or the system chooses.
    served,   ///< The server is asked for it, as by `jsp:include`.
  };

  std::uint64_t offset;
  std::string pattern;  ///< Its name, with `*` for each part that is computed.
  Mode mode;
};

/// A header that code sends without a charset.
struct MissingCharset {
  std::uint64_t offset;
  std::string_view addition;  ///< What to put there to make it UTF-8.
};

/// All in a document that bears on its encoding.
struct Outline {
  std::vector<Label> labels;
  std::vector<ByteRange> printed_labels;        ///< Of declarations in strings, which server code may print.
  std::vector<std::uint64_t> computed_headers;  ///< Where code sends a charset that is no literal.
  std::vector<MissingCharset> missing_charsets;
  std::vector<FileUse> file_uses;
  std::vector<Link> links;
  std::vector<Form> forms;

  std::string_view doctype;                 ///< Without `<!`, and up to an internal subset with its `[`.
  std::string_view root;                    ///< The name of the first element.
  std::string_view head_tag;                ///< `<head …>`
  bool has_head = false;                    ///< It has an `html` or `head` tag.
  bool closes_body = false;                 ///< It has both tags of `body`.
  std::optional<ByteRange> first_meta;      ///< The first meta element with a label.
  std::optional<std::uint64_t> meta_place;  ///< Where one belongs, if this is a whole page.

  std::vector<ByteRange> server_code, scripts;
  std::vector<ByteRange> inline_code;  ///< Attributes that hold a script, or a URL for one to use.
  std::vector<ByteRange> settings;     ///< Tags of XML that name an encoding, such as `xsl:output`.
  std::vector<code::Token> tokens;     ///< Of all server code.
  std::vector<CssOutline::CharsetRule> charset_rules;
  std::vector<std::string_view> selectors;  ///< As in `CssOutline`.
};

struct MarkupOptions {
  Dialect dialect = Dialect::html;
  ServerCode server_code = ServerCode::none;
  /// Whether marks that print nothing may stand before the XML declaration. Server code always may.
  bool is_template = false;
  /// Without it, of the code in `<% … %>` only the directives are read.
  Platform platform = Platform::none;
  /// Sees each piece, with the latest tag and the outline so far, for what only one job looks for. Of a tag with no
  /// `&`, it may see only the closing piece.
  std::function<void(const Piece&, const Tag&, const Outline&)> observer;
};

[[nodiscard]] Outline outline_markup(std::string_view text, const MarkupOptions& options);
[[nodiscard]] Outline outline_css(std::string_view text);
/// For a file that is all code.
[[nodiscard]] Outline outline_program(std::string_view text, Platform platform);

/// A file's name in a template, with `*` for all from its first placeholder to its last.
[[nodiscard]] std::string name_pattern(std::string_view name);

/// Adds the files of `<!--#include virtual="…" -->`, and of the like in template languages: `{include file="…"}`,
/// `{% extends '…' %}`.
void add_includes(std::string_view text, std::string_view keyword, Outline& outline);

/// Whether HTML gives the attribute one URL for a value.
[[nodiscard]] bool holds_url(std::string_view element, std::string_view attribute);

/// The label after `charset=` in a header's value that is written in code.
[[nodiscard]] std::optional<std::string_view> charset_parameter(std::string_view value);

}  // namespace charsift::markup
