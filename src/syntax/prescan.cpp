#include "syntax/prescan.hpp"

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "syntax/declarations.hpp"

namespace charsift::markup {
namespace {

CHARSIFT_ALWAYS_INLINE inline void skip_past(std::string_view& rest, std::string_view end) {
  const std::size_t found = end.size() == 1 ? rest.find(end[0]) : rest.find(end);
  rest.remove_prefix(found == std::string_view::npos ? rest.size() : found + end.size());
}

// Passes over a tag whose first `>` surely ends it. In a quoted value, the last quote of that kind would follow `=` or
// space.
bool skip_simple_tag(std::string_view& rest) {
  const std::size_t end = rest.find('>');
  if (end == std::string_view::npos) return false;
  const std::string_view tag = rest.substr(0, end);
  const auto may_be_open = [tag](char quote) {
    if (tag.find(quote) == std::string_view::npos) return false;
    const char before = tag[tag.rfind(quote) - 1];  // A tag starts with no quote.
    return before == '=' || is_space(before);
  };
  if (may_be_open('"') || may_be_open('\'')) return false;
  rest.remove_prefix(end + 1);
  return true;
}

// The scanner reads attributes exactly as the prescan does, so it is given them behind the name of a tag that has no
// special meaning. Returns the tag if it is whole and there is a `reader`.
const Tag* take_attributes(std::string_view& rest, std::size_t offset, TagReader* reader) {
  Scanner scanner(Dialect::html);
  std::string_view opener = "<meta";
  const std::size_t shift = offset - opener.size();
  for (std::string_view* in : {&opener, &rest}) {
    while (auto piece = scanner.next(*in, false)) {
      piece->offset += shift;
      const Tag* tag = reader != nullptr ? reader->add(*piece) : nullptr;
      if (piece->part == Part::tag_close) return tag;
    }
  }
  return nullptr;
}

}  // namespace

void prescan_metas(std::string_view document, const std::function<bool(const Tag&)>& settles) {
  const std::string_view head = document.substr(0, prescan_limit);
  TagReader reader = TagReader::for_text(head);
  for (std::string_view rest = head; skip_past(rest, "<"), !rest.empty();) {
    if (rest.starts_with("!--")) {
      skip_past(rest, "-->");
    } else if (is_alpha(rest[0]) || (rest.size() > 1 && rest[0] == '/' && is_alpha(rest[1]))) {
      const bool is_meta =
          starts_with_any_case(rest, "meta") && rest.size() > 4 && (is_space(rest[4]) || rest[4] == '/');
      if (!is_meta && skip_simple_tag(rest)) continue;
      while (!rest.empty() && rest[0] != '>' && !is_space(rest[0]) && !(is_meta && rest[0] == '/'))
        rest.remove_prefix(1);
      const Tag* meta = take_attributes(rest, head.size() - rest.size(), is_meta ? &reader : nullptr);
      if (meta != nullptr && settles(*meta)) return;
    } else if (rest[0] == '!' || rest[0] == '/' || rest[0] == '?') {
      skip_past(rest, ">");
    }
  }
}

}  // namespace charsift::markup
