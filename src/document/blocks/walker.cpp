#include "document/blocks/walker.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "syntax/tag_reader.hpp"

namespace charsift::article {
namespace {

std::string_view take_name(std::string_view& rest) {
  const std::string_view name(rest.begin(),
                              std::ranges::find_if_not(rest, [](char c) { return is_alnum(c) || c == '-'; }));
  rest.remove_prefix(name.size());
  return name;
}

// `rest` follows a `<`.
bool is_html_tag(std::string_view rest) {
  const bool closes = take_prefix(rest, "/");
  const std::string_view name = take_name(rest);
  if (name.empty() || !is_alpha(name[0])) return false;
  rest = trim_start(rest, " \t\r\n/");
  if (rest.starts_with('>') || rest.starts_with("&gt;")) return closes || markup::is_any_of(name, "p", "br");
  return !take_name(rest).empty() && rest.starts_with('=');
}

}  // namespace

bool shows_html(const markup::Piece& piece) {
  const bool is_cdata = piece.part == markup::Part::cdata;
  if (!is_cdata && piece.part != markup::Part::text) return false;
  const auto holds = [text = piece.bytes](std::string_view sign, auto accepts) {
    for (std::size_t at = text.find(sign); at != text.npos; at = text.find(sign, at + 1)) {
      if (accepts(text.substr(at))) return true;
    }
    return false;
  };
  const std::string_view opener = is_cdata ? "<" : "&lt;";
  const auto is_reference = [](std::string_view text) {
    return escaping::read_leniently(text, Context::xhtml).resolved;
  };
  return holds(opener, [opener](std::string_view text) { return is_html_tag(text.substr(opener.size())); }) ||
         (is_cdata && holds("&", is_reference));
}

}  // namespace charsift::article
