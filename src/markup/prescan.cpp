#include "markup/prescan.hpp"

#include <optional>

#include "core/ascii.hpp"
#include "markup/declarations.hpp"

namespace charsift::markup {
namespace {

void skip_past(std::string_view& rest, std::string_view end) {
  const std::size_t found = rest.find(end);
  rest.remove_prefix(found == std::string_view::npos ? rest.size() : found + end.size());
}

// The scanner reads attributes exactly as the prescan does, so it is given them behind a tag of no special meaning.
std::optional<Tag> take_attributes(std::string_view& rest, std::size_t offset, bool keep) {
  Scanner scanner(Dialect::html);
  TagReader reader(keep ? "a" : "none");
  std::string_view opener = "<a";
  const std::size_t shift = offset - opener.size();
  for (std::string_view* in : {&opener, &rest}) {
    while (auto piece = scanner.next(*in, false)) {
      piece->offset += shift;
      if (const Tag* tag = reader.add(*piece)) return *tag;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Tag> prescan_metas(std::string_view document) {
  const std::string_view head = document.substr(0, prescan_limit);
  std::vector<Tag> metas;
  for (std::string_view rest = head; skip_past(rest, "<"), !rest.empty();) {
    const std::size_t begin = head.size() - rest.size() - 1;
    if (rest.starts_with("!--")) {
      skip_past(rest, "-->");
    } else if (is_alpha(rest[0]) || (rest.size() > 1 && rest[0] == '/' && is_alpha(rest[1]))) {
      const bool is_meta =
          starts_with_any_case(rest, "meta") && rest.size() > 4 && (is_space(rest[4]) || rest[4] == '/');
      if (is_meta) {
        rest.remove_prefix(4);
      } else {
        take_until(rest, "\t\n\f\r >");
      }
      auto tag = take_attributes(rest, head.size() - rest.size(), is_meta);
      if (tag && is_meta) metas.push_back({"meta", false, {begin, tag->range.end}, std::move(tag->attributes)});
    } else if (rest[0] == '!' || rest[0] == '/' || rest[0] == '?') {
      skip_past(rest, ">");
    }
  }
  return metas;
}

}  // namespace charsift::markup
