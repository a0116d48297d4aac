#include "text/repair/suspicion.hpp"

#include <functional>

#include "base/utf8.hpp"
#include "text/repair/screen.hpp"

namespace charsift::repair {
namespace {

/// How many bytes of a word are looked at, on each side of a sign.
constexpr std::size_t reach = 36;
constexpr std::size_t remembered = 1 << 15;

bool is_in_word(char byte) noexcept { return static_cast<std::uint8_t>(byte) >= 0x40; }

}  // namespace

std::size_t Suspicion::find(std::string_view text, std::size_t from) {
  while (true) {
    auto [at, signs] = find_sign(text, from);
    if (signs == 0 || (signs & sign::control) != 0) return at;
    from = at + 1;
    while (from < text.size() && is_utf8_trail(text[from])) ++from;
    // Repaired or not, what is left of a quotation mark is reported.
    if (text.substr(0, from).ends_with("â€")) return at;

    std::size_t begin = at, end = from;
    while (begin > 0 && is_in_word(text[begin - 1]) && at - begin < reach) begin = character_before(text, begin);
    while (end < text.size() && (is_utf8_trail(text[end]) || (is_in_word(text[end]) && end - at < reach))) ++end;
    const bool cut = end < text.size() && is_in_word(text[end]);
    // The next character may stand for a byte.
    const std::size_t seen = end < text.size() && (text[end] == ' ' || text[end] == '?') ? end + 1 : end;
    if (is_suspicious(text.substr(begin, seen - begin), cut, signs)) return at;
    if (signs == sign::inner_capital) from = end;
  }
}

bool Suspicion::is_suspicious(std::string_view word, bool cut, Signs signs) {
  // A short text is not worth the table.
  if (++judged_ == 64) innocent_.resize(remembered);
  const std::uint64_t hash = std::hash<std::string_view>{}(word) + 2 * signs + (cut ? 1 : 0);
  if (!innocent_.empty() && innocent_[hash % remembered] == hash) return false;
  word_.clear();
  while (!word.empty()) word_ += take_code_point(word);
  if (judge_.is_suspicious(word_, cut, suspects_for(signs))) return true;
  if (!innocent_.empty()) innocent_[hash % remembered] = hash;
  return false;
}

}  // namespace charsift::repair
