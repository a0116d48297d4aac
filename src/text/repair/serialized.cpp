#include "text/repair/serialized.hpp"

#include "base/ascii.hpp"

namespace charsift::repair {
namespace {

/// For the text behind "s:".
bool opens(std::string_view after) noexcept {
  std::string_view rest = trim_start(after, "0123456789");
  return rest.size() < after.size() && take_prefix(rest, ":") && trim_start(rest, "\\").starts_with('"');
}

/// For the text behind a quote. Styles and scripts inside the string have `";` too, but no value behind it.
bool closes(std::string_view after) noexcept {
  if (!take_prefix(after, ";")) return false;
  if (after.size() < 2) return true;
  return is_alpha(after[0]) ? after[1] == ':' || after.starts_with("N;") : after[0] != ' ';
}

}  // namespace

bool SerializedStrings::is_inside(std::string_view window, std::size_t offset) noexcept {
  while (seen_ < offset) {
    const std::size_t at = seen_;
    if (inside_) {
      inside_ = window[at] != '"' || !closes(window.substr(at + 1));
    } else {
      inside_ = window[at] == ':' && at > 0 && window[at - 1] == 's' && opens(window.substr(at + 1));
    }
    seen_ = std::min(window.find(inside_ ? '"' : ':', at + 1), window.size());
  }
  return inside_;
}

void SerializedStrings::end_window(std::string_view window, std::size_t size) noexcept {
  // The next window could not see the "s" before a colon that starts it.
  is_inside(window, std::min(size + 1, window.size()));
  seen_ = 0;
}

}  // namespace charsift::repair
