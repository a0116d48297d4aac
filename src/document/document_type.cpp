#include "document/document_type.hpp"

#include <string>
#include <utility>

#include "base/ascii.hpp"
#include "charsift/content_type.hpp"
#include "syntax/declarations.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift {

std::string_view name(DocumentType type) noexcept {
  constexpr std::string_view names[] = {"html", "xml", "css", "script", "json", "text"};
  return names[static_cast<std::size_t>(type)];
}

namespace sniffing {
namespace {

using enum DocumentType;

bool is_listed(std::string_view word, std::string_view list) {
  do {
    if (equals_any_case(take_until(list, " "), word)) return true;
  } while (take_prefix(list, " "));
  return false;
}

}  // namespace

// https://mimesniff.spec.whatwg.org/#mime-type-groups
std::optional<DocumentType> type_for_mime(const MimeType& mime) {
  const std::string_view subtype = mime.subtype;
  if (mime.type == "text" && subtype == "html") return html;
  if (mime.type == "text" && subtype == "css") return css;
  if (is_listed(subtype, "xml xml-dtd xml-external-parsed-entity") || subtype.ends_with("+xml")) return xml;
  if (subtype == "json" || subtype.ends_with("+json")) return json;
  if (subtype.starts_with("javascript") ||
      is_listed(subtype, "ecmascript x-ecmascript x-javascript jscript livescript")) {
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
  constexpr std::pair<DocumentType, std::string_view> extensions[] = {
      {html, "html htm shtml shtm phtml"},
      {xml, "xml xhtml xht svg rss atom rdf xsl xslt xsd dtd opml"},
      {css, "css"},
      {script, "js mjs cjs"},
      {json, "json jsonl ndjson webmanifest"},
      {text, "txt text csv tsv md markdown mdx rst log sql srt"},
  };
  const std::size_t dot = file_name.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  for (const auto& [type, list] : extensions) {
    if (is_listed(file_name.substr(dot + 1), list)) return type;
  }
  return std::nullopt;
}

DocumentType type_for_content(std::string_view head) {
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
  return declares_xml || is_listed(root, "rss feed rdf:rdf svg urlset sitemapindex opml") ? xml : html;
}

}  // namespace sniffing
}  // namespace charsift
