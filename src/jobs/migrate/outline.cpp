#include "jobs/migrate/outline.hpp"

#include <algorithm>
#include <iterator>

#include "document/transcode/needless_references.hpp"

namespace charsift::migration {
namespace {

markup::ServerCode server_code_in(std::string_view text, Kind kind, Platform platform) {
  using enum markup::ServerCode;
  if (decodes_sources(platform)) return kind == Kind::xml ? none : percent;
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (kind == Kind::php && holds("<?")) return php;
  if ((kind == Kind::php || kind == Kind::page_template) && holds("<%")) return percent;
  return kind != Kind::xml && holds("<!--#") ? ssi : none;
}

// A script, style sheet or text that a server compiles with a page can hold directives and code as well.
void add_page_code(std::string_view text, Platform platform, Outline& outline) {
  Outline page = outline_of(text, Kind::page_template, platform);
  std::ranges::copy_if(page.labels, std::back_inserter(outline.labels), &Label::is_in_code);
  std::ranges::copy_if(page.links, std::back_inserter(outline.links),
                       [](const Link& link) { return link.role == Link::Role::include; });
  outline.computed_headers = std::move(page.computed_headers);
  outline.file_uses = std::move(page.file_uses);
  outline.server_code = std::move(page.server_code);
  outline.tokens = std::move(page.tokens);
}

}  // namespace

Outline outline_of(std::string_view text, Kind kind, Platform platform) {
  if (kind == Kind::code && (platform == Platform::perl || platform == Platform::dotnet))
    return markup::outline_program(text, platform);
  if (is_xml_config(kind)) kind = Kind::xml;
  Outline outline;
  if (kind == Kind::script) outline.scripts.push_back({0, text.size()});
  if (kind == Kind::css) outline = markup::outline_css(text);
  if (is_page(kind) || kind == Kind::xml) {
    outline = markup::outline_markup(text, {.dialect = kind == Kind::xml ? markup::Dialect::xml : markup::Dialect::html,
                                            .server_code = server_code_in(text, kind, platform),
                                            .is_template = kind == Kind::page_template,
                                            .platform = platform});
  }
  if (is_page(kind)) markup::add_includes(text, "include", outline);
  if (decodes_sources(platform) && !is_page(kind) && kind != Kind::xml) add_page_code(text, platform, outline);
  if (kind == Kind::html) markup::add_includes(text, "exec", outline);
  if (kind == Kind::page_template) markup::add_includes(text, "extends", outline);
  std::erase_if(outline.labels, [](const Label& label) { return label.range.size() == 0; });
  return outline;
}

std::vector<Edit> needless_references(std::string_view text, Kind kind, Platform platform) {
  std::vector<Edit> edits;
  // A template's own language may see the difference.
  if (kind != Kind::html && kind != Kind::php && kind != Kind::xml && !(is_page(kind) && decodes_sources(platform)))
    return edits;
  transcoding::NeedlessReferences(kind == Kind::xml ? markup::Dialect::xml : markup::Dialect::html,
                                  server_code_in(text, kind, platform), Encoding::utf_8)
      .read(text, true, [&](Edit edit) { edits.push_back(std::move(edit)); });
  return edits;
}

}  // namespace charsift::migration
