#pragma once

#include <algorithm>
#include <string_view>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "syntax/tag_reader.hpp"

// Reading a tag that is at hand whole.
namespace charsift::markup {

constexpr bool ends_tag_name(char c) { return c <= '>' && (is_space(c) || c == '/' || c == '>'); }

/// Reads a tag from `at`, which is behind its name. Returns the place of its `>`, or the size if that is not in sight.
/// https://html.spec.whatwg.org/#concept-get-attributes-when-sniffing, which is also what the tokenizer does.
template <typename Visit>
CHARSIFT_ALWAYS_INLINE inline std::size_t walk_attributes(std::string_view bytes, std::size_t at, Visit visit) {
  const auto skip_while = [&](auto holds) {
    while (at < bytes.size() && holds(bytes[at])) ++at;
    return at < bytes.size();
  };
  while (skip_while([](char c) { return c != '>' && ends_tag_name(c); }) && bytes[at] != '>') {
    const std::size_t name_start = at++;  // A leading `=` belongs to the name.
    skip_while([](char c) { return c > '>' || (c != '=' && !ends_tag_name(c)); });
    Attribute attribute{{&bytes[name_start], at - name_start}, {bytes.data() + at, 0}, at};
    const bool has_value = skip_while(is_space) && bytes[at] == '=';
    if (has_value) ++at;
    if (has_value && skip_while(is_space)) {
      const bool is_quoted = bytes[at] == '"' || bytes[at] == '\'';
      const std::size_t start = at + (is_quoted ? 1 : 0);
      if (is_quoted) {
        at = std::min(bytes.find(bytes[at], start), bytes.size());
      } else {
        skip_while([](char c) { return c != '>' && !is_space(c); });
      }
      if (at > start) attribute = {attribute.name, {&bytes[start], at - start}, start};
      if (is_quoted && at < bytes.size()) ++at;
    }
    visit(attribute);
  }
  return at;
}

}  // namespace charsift::markup
