#include "text/restore/vocabulary.hpp"

#include <algorithm>
#include <iterator>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t most_file_words = 100'000, most_of_one_skeleton = 32;

bool follows_word(std::u32string_view text, std::size_t begin) noexcept {
  return begin >= 2 && text[begin - 1] == ' ' && (is_letter(text[begin - 2]) || text[begin - 2] == ',');
}

}  // namespace

void FileWords::learn(std::u32string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_ascii(text[at]) || !is_letter(text[at])) continue;
    std::size_t begin = at;
    while (begin > 0 && is_letter(text[begin - 1])) --begin;
    while (at < text.size() && is_letter(text[at])) ++at;
    const std::u32string_view word = text.substr(begin, at - begin), behind = text.substr(at, 2);
    const bool is_cut = (begin > 0 && (text[begin - 1] == mark || text[begin - 1] == '?')) ||
                        behind.starts_with(mark) ||
                        (behind.size() == 2 && behind[0] == '?' && (behind[1] == '?' || is_letter(behind[1])));
    // From U+2000 on, scripts have no spaces between their words, or no letters in the Basic Multilingual Plane.
    if (!is_cut && word.size() <= longest_word && std::ranges::max(word) < 0x2000)
      add(word, !follows_word(text, begin));
  }
}

void FileWords::add(std::u32string_view word, bool may_start_sentence) {
  const std::uint64_t skeleton = skeleton_hash(word);
  const auto [first, last] = words_.equal_range(skeleton);
  auto found = std::find_if(
      first, last, [word](const auto& entry) { return std::ranges::equal(word, entry.second.letters, {}, to_small); });
  if (found == last) {
    if (static_cast<std::size_t>(std::distance(first, last)) == most_of_one_skeleton) return;
    if (words_.size() == most_file_words) forget_rarest();
    found = words_.emplace(skeleton, Word{});
    for (const char32_t c : word) found->second.letters += static_cast<char16_t>(to_small(c));
  }
  Word& known = found->second;
  if (known.count == UINT32_MAX) return;
  ++total_;
  ++known.count;
  if (!may_start_sentence || !is_capital(word[0])) ++(is_capital(word[0]) ? known.capital : known.small);
}

void FileWords::forget_rarest() {
  for (std::uint64_t least = 2; words_.size() > most_file_words / 2; least *= 2) {
    std::erase_if(words_, [least](const auto& entry) { return entry.second.count < least; });
  }
}

float FileWords::share(const Word& word) const noexcept {
  // About one word in five has more than ASCII.
  return static_cast<float>(word.count) / (5 * static_cast<float>(total_) + 100);
}

}  // namespace charsift::restore
