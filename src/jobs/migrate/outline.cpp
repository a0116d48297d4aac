#include "jobs/migrate/outline.hpp"

namespace charsift::migration {
namespace {

markup::ServerCode server_code_in(std::string_view text, Kind kind) {
  using enum markup::ServerCode;
  const auto holds = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (kind == Kind::php && holds("<?")) return php;
  if ((kind == Kind::php || kind == Kind::page_template) && holds("<%")) return percent;
  return kind != Kind::xml && holds("<!--#") ? ssi : none;
}

}  // namespace

Outline outline_of(std::string_view text, Kind kind) {
  Outline outline;
  if (kind == Kind::script) outline.scripts.push_back({0, text.size()});
  if (kind == Kind::css) outline = markup::outline_css(text);
  if (is_page(kind) || kind == Kind::xml) {
    outline = markup::outline_markup(text, {.dialect = kind == Kind::xml ? markup::Dialect::xml : markup::Dialect::html,
                                            .server_code = server_code_in(text, kind),
                                            .is_template = kind == Kind::page_template});
  }
  if (is_page(kind)) markup::add_includes(text, "include", outline);
  if (kind == Kind::page_template) markup::add_includes(text, "extends", outline);
  std::erase_if(outline.labels, [](const Label& label) { return label.range.size() == 0; });
  return outline;
}

}  // namespace charsift::migration
