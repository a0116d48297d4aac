#include "jobs/migrate/links.hpp"

#include <algorithm>

#include "base/families.hpp"
#include "base/utf8.hpp"
#include "charsift/percent.hpp"
#include "jobs/migrate/text.hpp"
#include "text/escape/reference.hpp"

namespace charsift::migration {
namespace {

// The size of what a URL's syntax does not see at the start of `rest`: server code, or else nothing.
std::size_t code_size(std::string_view text, const Outline& outline, std::string_view rest) {
  const std::uint64_t at = range_in(text, rest).begin;
  const auto code = std::ranges::lower_bound(outline.server_code, at, {}, &ByteRange::begin);
  return code != outline.server_code.end() && code->begin == at ? std::min<std::size_t>(code->size(), rest.size()) : 0;
}

escaping::Reference reference_at(std::string_view rest, const Link& link) {
  if (rest[0] != '&' || link.syntax != Link::Syntax::markup) return {};
  return escaping::read_reference(rest, Context::attribute);
}

std::string escape_run(std::string_view run, Encoding encoding, const Link& link) {
  std::string escaped;
  // Browsers leave a trail byte that is an ASCII character as it is, so only the document's own syntax escapes it.
  for (const char c : percent_encode(run, {.set = PercentSet::special_query, .encoding = encoding})) {
    if (link.syntax == Link::Syntax::css && (c == '\\' || c == '(' || c == ')')) {
      escaped += '\\';
    }
    escaped += c == '&' && link.syntax == Link::Syntax::markup ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

}  // namespace

Url parse_url(std::string_view text, const Outline& outline, const Link& link) {
  const std::string_view whole = slice(text, link.target);
  if (link.syntax == Link::Syntax::file_path) return {whole, {}, true, false};
  std::string_view rest = whole;
  const auto take_part = [&](std::string_view stops) {
    const char* begin = rest.data();
    while (!rest.empty() && stops.find(rest[0]) == std::string_view::npos) {
      const std::size_t code = rest[0] == '<' ? code_size(text, outline, rest) : 0;
      const escaping::Reference reference = reference_at(rest, link);
      rest.remove_prefix(code > 0 ? code : reference.resolved ? reference.size : 1);
    }
    return std::string_view(begin, rest.data());
  };
  Url url{take_part("?#")};
  if (take_prefix(rest, "?")) url.query = take_part("#");

  const auto scheme_end =
      std::ranges::find_if_not(whole, [](char c) { return is_alnum(c) || c == '+' || c == '-' || c == '.'; });
  const bool has_scheme = scheme_end != whole.end() && *scheme_end == ':' && is_alpha(whole[0]);
  url.is_local = !has_scheme && !whole.starts_with("//");
  url.is_web = !has_scheme || is_among({whole.begin(), scheme_end}, "http https ftp file");
  return url;
}

const Entry* target_of(const Site& site, const Entry& from, const Link& link, const Url& url) {
  if (!url.is_local || url.path.empty()) return nullptr;
  const bool is_url = link.syntax != Link::Syntax::file_path;
  // A fragment's links are relative to the pages that include it.
  return site.locate(from, is_url ? percent_decode(url.path) : url.path, !is_url || from.kind != Kind::css);
}

const Entry* handler_of(const Site& site, const Entry& page, std::string_view text, const Outline& outline,
                        const Form& form) {
  if (!form.action) return &page;
  const Link link{*form.action};
  const Url url = parse_url(text, outline, link);
  return url.path.empty() || url.path.starts_with('<') ? &page : target_of(site, page, link, url);
}

std::vector<Edit> pin_query(std::string_view text, const Outline& outline, const Link& link, std::string_view query,
                            Encoding written, Encoding shown) {
  std::vector<Edit> edits;
  while (!query.empty()) {
    std::string run;
    std::size_t size = 1;
    Encoding encoding = written;
    if (!is_ascii(byte_at(query, 0))) {
      while (size < query.size() && !is_ascii(byte_at(query, size))) ++size;
      run = query.substr(0, size);
    } else if (const auto reference = reference_at(query, link); reference.resolved && !is_ascii(reference.first)) {
      size = reference.size;
      encoding = shown;
      append_utf8(run, reference.first);
      if (reference.second != 0) append_utf8(run, reference.second);
    } else if (query[0] == '<') {
      size = std::max<std::size_t>(code_size(text, outline, query), 1);
    }
    if (!run.empty() && encoding != Encoding::utf_8 && !is_wide(encoding) && !is_beyond_web(encoding))
      edits.push_back({range_in(text, query.substr(0, size)), escape_run(run, encoding, link)});
    query.remove_prefix(size);
  }
  return edits;
}

std::vector<Edit> follow_renames(std::string_view text, std::string_view path, const Site& site) {
  std::vector<Edit> edits;
  if (site.names.empty()) return edits;
  for (const std::string_view part : split(path)) {
    const auto found = site.names.find(percent_decode(part));
    if (found == site.names.end() || found->second.utf8.empty()) continue;
    edits.push_back({range_in(text, part), percent_encode(found->second.utf8, {.set = PercentSet::strict})});
  }
  return edits;
}

}  // namespace charsift::migration
