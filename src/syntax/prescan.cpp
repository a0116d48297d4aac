#include "syntax/prescan.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "syntax/declarations.hpp"
#include "syntax/walk_attributes.hpp"

namespace charsift::markup {
namespace {

constexpr std::string_view meta_opener = "<meta";

// The place of the first `<meta` and a space or slash from `from` on, in any case; or the size.
std::size_t find_meta_opener(std::string_view bytes, std::size_t from) {
  for (; (from += simd::find_tag_start(bytes.substr(from), 'm')) + meta_opener.size() < bytes.size(); ++from) {
    const char next = bytes[from + meta_opener.size()];
    if (is_any_of({&bytes[from + 1], 4}, "meta") && (is_space(next) || next == '/')) return from;
  }
  return bytes.size();
}

// Returns whether the tag that opens at `start` is whole.
bool read_meta_tag(std::string_view bytes, std::size_t start, Tag& meta) {
  meta.name = bytes.substr(start + 1, 4);
  meta.attributes.clear();
  meta.attributes.reserve(4);
  const auto add = [&meta](const Attribute& attribute) { meta.attributes.push_back(attribute); };
  meta.range = {start, walk_attributes(bytes, start + meta_opener.size(), add) + 1};
  return meta.range.end <= bytes.size();
}

// Whether the tokenizer finds the tags that the prescan does, in `rest` behind the start tag of this name.
bool leaves_tags_visible(std::string_view name, std::string_view rest) {
  if (is_any_of(name, "svg", "math", "plaintext")) return false;
  if (!is_any_of(name, "title", "script", "style", "textarea", "xmp", "iframe", "noembed", "noframes")) return true;
  rest.remove_prefix(std::min(rest.find('<'), rest.size()));
  return take_prefix(rest, "</") && rest.size() > name.size() && starts_with_any_case(rest, name) &&
         ends_tag_name(rest[name.size()]);
}

}  // namespace

bool prescan_metas(std::string_view document, const std::function<bool(const Tag&)>& settles) {
  const std::string_view head = document.substr(0, prescan_limit);
  const auto end_of = [head](std::string_view closer, std::size_t from) {
    return std::min(head.find(closer, from), head.size()) + closer.size();
  };
  bool tokenizer_agrees = true;
  Tag meta;
  for (std::size_t at = 0, next_meta = find_meta_opener(head, 0); next_meta < head.size();) {
    if (at > next_meta) {
      next_meta = find_meta_opener(head, std::min(at, head.size()));
      continue;
    }
    if (head[at] == '\n') ++at;
    if (head[at] != '<') at = head.find('<', at);
    const std::string_view rest = head.substr(at + 1);
    const bool closes = rest[0] == '/';
    if (at == next_meta) {
      if (!read_meta_tag(head, at, meta)) break;
      if (settles(meta)) return tokenizer_agrees;
      at = meta.range.end;
    } else if (is_alpha(rest[closes ? 1 : 0])) {
      const std::size_t name_start = at += closes ? 2 : 1;
      // Only the tokenizer ends a name at a slash.
      for (; at < head.size() && head[at] != '>' && !is_space(head[at]); ++at) tokenizer_agrees &= head[at] != '/';
      const std::string_view name = head.substr(name_start, at - name_start);
      at = std::min(walk_attributes(head, at, [](const Attribute&) {}) + 1, head.size());
      tokenizer_agrees = tokenizer_agrees && (closes || leaves_tags_visible(name, head.substr(at)));
    } else if (rest.starts_with("!--")) {
      const std::size_t start = std::exchange(at, end_of("-->", at + 2));
      tokenizer_agrees = tokenizer_agrees && head.substr(start, at - start).find("--!>") == head.npos;
    } else {
      at = rest[0] == '!' || rest[0] == '?' || closes ? end_of(">", at) : at + 1;
    }
  }
  return false;
}

bool may_have_declaring_meta(std::string_view bytes, std::size_t until) {
  const std::string_view searched = bytes.substr(0, until + meta_opener.size());
  Tag meta;
  for (std::size_t at = find_meta_opener(searched, 0); at < searched.size();) {
    if (!read_meta_tag(bytes, at, meta) || meta.find("charset") != nullptr) return true;
    const Attribute* content = pragma_content(meta);
    if (content != nullptr && (content->value.find('&') != bytes.npos || content_label(content->value))) return true;
    at = find_meta_opener(searched, at + 1);
    // Reading tags within tags could take quadratic time.
    if (at < searched.size() && at < meta.range.end) return true;
  }
  return false;
}

}  // namespace charsift::markup
