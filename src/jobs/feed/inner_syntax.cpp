#include "jobs/feed/inner_syntax.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "charsift/escape.hpp"

namespace charsift::feed {
namespace {

using markup::Part;

// Of HTML, and of RSS, Atom, RDF and sitemaps.
bool names_url(std::string_view attribute) {
  return markup::is_any_of(attribute.substr(attribute.rfind(':') + 1), "href", "src", "url", "uri", "action", "poster",
                           "cite", "background", "lowsrc", "longdesc", "srcset", "about", "resource", "base");
}

void add_to_name(std::string& name, std::string_view piece, bool begins) {
  constexpr std::size_t longest = 64;
  if (begins) name.clear();
  name += piece.substr(0, longest - name.size());
}

}  // namespace

void InnerSyntax::start(const article::Run& run) {
  run_ = run;
  read_until_ = url_begin_ = url_end_ = run.text.data();
  searched_ = run.text.substr(0, 0);
  if (run.part == Part::attribute_name) add_to_name(attribute_, run.text, run.begins);
  if (run.part == Part::tag_open) html_.reset();
  if (!html_ && run.holds_html) {
    html_.emplace(markup::Dialect::html);
    html_part_ = Part::text;
  }
}

void InnerSyntax::finish_run() {
  const bool is_delimiter = run_.part == Part::cdata && (run_.text == "<![CDATA[" || run_.text == "]]>");
  if (!is_delimiter && (run_.part == Part::text || run_.part == Part::cdata))
    read_html(run_.text.data() + run_.text.size());
}

void InnerSyntax::read_html(const char* until) {
  if (!html_ || until <= read_until_) return;
  std::string_view text(read_until_, until);
  read_until_ = until;
  std::string unescaped;
  if (run_.part == Part::text && text.find('&') != std::string_view::npos)
    text = unescaped = unescape(text, Context::text).text;
  while (const auto piece = html_->next(text, true)) {
    html_part_ = piece->part;
    if (html_part_ == Part::attribute_name) add_to_name(html_attribute_, piece->bytes, piece->begins);
  }
}

const char* InnerSyntax::find_url_end(const char* from, char quote) {
  const char* const known_end = searched_.data() + searched_.size();
  if (quote == searched_quote_ && from >= searched_.data() && from < known_end) return known_end;
  std::string_view rest(from, run_.text.data() + run_.text.size());
  const auto ends_url = [&] {
    const char c = rest[0];
    if (c != '&') return is_space(c) || c == '"' || c == '<' || c == '>' || c == quote;
    return rest.starts_with("&lt;") || rest.starts_with("&gt;") || rest.starts_with("&quot;") ||
           (quote == '\'' && (rest.starts_with("&apos;") || rest.starts_with("&#39;")));
  };
  while (!rest.empty() && !ends_url()) rest.remove_prefix(1);
  searched_ = {from, rest.data()};
  searched_quote_ = quote;
  return rest.data();
}

std::string_view InnerSyntax::url_from(std::string_view character) {
  const char* const place = character.data();
  read_html(place + character.size());
  const bool in_html_value = html_ && html_part_ == Part::attribute_value;
  if (in_html_value ? names_url(html_attribute_)
                    : run_.part == Part::attribute_value && !run_.in_doctype && names_url(attribute_)) {
    url_stands_alone_ = true;
    return {place, find_url_end(place + character.size(), in_html_value ? html_->quote() : '\0')};
  }
  const char* const end = run_.text.data() + run_.text.size();
  while (url_end_ <= place && url_end_ != end) {
    const std::string_view rest(url_end_, end);
    url_begin_ = url_end_ + std::min(rest.find("://"), rest.size());
    url_end_ = find_url_end(url_begin_, '\0');
    const bool is_first = rest.data() == run_.text.data();
    url_stands_alone_ = is_first && trim_start({url_end_, end}).empty() &&
                        std::ranges::all_of(trim_start({rest.data(), url_begin_}), is_alpha);
  }
  return place > url_begin_ && place < url_end_ ? std::string_view(place, url_end_) : std::string_view();
}

std::string_view InnerSyntax::html_escape(char32_t c) const noexcept {
  if (!html_ || (html_part_ != Part::text && html_part_ != Part::attribute_value)) return {};
  if (c == '<' || c == '&') return c == '<' ? "&lt;" : "&amp;";
  if (html_part_ == Part::text) return {};
  const char quote = html_->quote();
  if (c == '"' && quote != '\'') return "&quot;";
  if (c == '\'' && quote != '"') return "&#39;";
  return quote != 0 ? "" : c == '>' ? "&gt;" : c == ' ' ? "&#32;" : c == '\n' ? "&#10;" : "";
}

}  // namespace charsift::feed
