#include "document/blocks/garble.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "charsift/escape.hpp"

namespace charsift::article {

std::optional<repair::Mojibake> judge_garble(std::string_view text, std::string_view shape) {
  constexpr std::size_t reach = 100;
  const auto at = static_cast<std::size_t>(shape.data() - text.data());
  std::size_t begin = at - std::min(at, reach), end = std::min(at + shape.size() + reach, text.size());
  while (is_utf8_trail(text[begin])) ++begin;
  while (end < text.size() && is_utf8_trail(text[end])) ++end;
  const std::string before = unescape(text.substr(begin, at - begin)).text;
  for (repair::Mojibake& found : repair::find_mojibake(before + unescape(text.substr(at, end - at)).text)) {
    if (std::exchange(found.edit.range, {}).begin == before.size()) return std::move(found);
  }
  return std::nullopt;
}

}  // namespace charsift::article
