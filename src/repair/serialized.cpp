#include "repair/serialized.hpp"

#include "core/ascii.hpp"

namespace charsift::repair {
namespace {

/// For the text before a quote.
bool opens(std::string_view before) noexcept {
  before = trim_end(before, "\\");
  if (!before.ends_with(':')) return false;
  before.remove_suffix(1);
  const std::string_view type = trim_end(before, "0123456789");
  return type.size() < before.size() && type.ends_with("s:");
}

/// For the text behind a quote. Styles and scripts inside the string have `";` too, but no value behind it.
bool closes(std::string_view after) noexcept {
  if (!take_prefix(after, ";")) return false;
  if (after.size() < 2) return true;
  return is_alpha(after[0]) ? after[1] == ':' || after.starts_with("N;") : after[0] != ' ';
}

}  // namespace

bool SerializedStrings::is_inside(std::string_view window, std::size_t offset) noexcept {
  for (std::size_t at = offset; at-- > seen_;) {
    if (window[at] != '"') continue;
    const bool is_opening = opens(window.substr(0, at));
    if (!is_opening && !closes(window.substr(at + 1))) continue;
    inside_ = is_opening;
    break;
  }
  seen_ = offset;
  return inside_;
}

void SerializedStrings::end_window(std::string_view window, std::size_t size) noexcept {
  // Most windows have no change, and are spared a closer look by having no such string.
  if (inside_ || window.find(":\"", seen_) != window.npos || window.find(":\\", seen_) != window.npos)
    is_inside(window, size);
  seen_ = 0;
}

}  // namespace charsift::repair
