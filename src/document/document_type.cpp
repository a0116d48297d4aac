#include "document/document_type.hpp"

#include "base/word_list.hpp"
#include "charsift/content_type.hpp"
#include "syntax/declarations.hpp"
#include "syntax/file_types.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift {

std::string_view name(DocumentType type) noexcept {
  constexpr std::string_view names[] = {"html", "xml", "css", "script", "json", "text"};
  return names[static_cast<std::size_t>(type)];
}

namespace loading {

// https://mimesniff.spec.whatwg.org/#mime-type-groups
std::optional<DocumentType> type_for_mime(const MimeType& mime) {
  using enum DocumentType;
  const std::string_view subtype = mime.subtype;
  if (mime.type == "text" && subtype == "html") return html;
  if (mime.type == "text" && subtype == "css") return css;
  if (is_among(subtype, "xml xml-dtd xml-external-parsed-entity") || subtype.ends_with("+xml")) return xml;
  if (subtype == "json" || subtype.ends_with("+json")) return json;
  if (subtype.starts_with("javascript") ||
      is_among(subtype, "ecmascript x-ecmascript x-javascript jscript livescript")) {
    return script;
  }
  if (mime.type == "text") return text;
  return std::nullopt;
}

std::optional<DocumentType> stated_type(const SniffOptions& options) {
  if (options.type || options.content_type.empty()) return options.type;
  const auto mime = parse_content_type(options.content_type);
  return mime ? type_for_mime(*mime) : std::nullopt;
}

std::optional<DocumentType> type_for_file_name(std::string_view file_name) {
  using enum DocumentType;
  const FileType type = file_type_of(file_name);
  switch (type.is_approximate ? FileFormat::unknown : type.format) {
    case FileFormat::html:
      return html;
    case FileFormat::xml:
      return xml;
    case FileFormat::css:
      return css;
    case FileFormat::script:
      return script;
    case FileFormat::json:
      return json;
    case FileFormat::text:
    case FileFormat::sql:
    case FileFormat::log:
      return text;
    default:
      return std::nullopt;
  }
}

DocumentType type_for_content(std::string_view head) {
  using enum DocumentType;
  if (markup::css_charset_label(head)) return css;
  head = trim_start(head);
  if (head.size() < 2 || head[0] != '<') return text;
  if (!is_alpha(head[1]) && head[1] != '!' && head[1] != '?') return text;

  // XHTML of no stated type is read as HTML, whose rules find an XML declaration as well as a meta.
  const bool declares_xml = head.starts_with("<?xml");
  markup::Scanner scanner(markup::Dialect::xml);
  std::string_view root;
  while (const auto piece = scanner.next(head, true)) {
    if (piece->part != markup::Part::tag_name) continue;
    root = piece->bytes;
    break;
  }
  if (equals_any_case(root, "html")) return html;
  return declares_xml || is_among(root, "rss feed rdf:rdf svg urlset sitemapindex opml") ? xml : html;
}

}  // namespace loading
}  // namespace charsift
