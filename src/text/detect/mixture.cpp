#include "text/detect/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/simd/scan.hpp"
#include "base/utf8.hpp"
#include "charsift/decoder.hpp"
#include "text/detect/language_model.hpp"

namespace charsift::detection {
namespace {

// The next place where bytes above 7F start, and start as UTF-8 does; or the size.
std::size_t next_possible_utf8(std::string_view bytes, std::size_t at) {
  if (at == 0 && bytes.size() > 1 && byte_at(bytes, 0) >= 0xC2) return 0;
  at = std::max<std::size_t>(at, 1);
  return std::min(at + simd::find_ascii_before_utf8(bytes.substr(at - 1)), bytes.size());
}

/// Calls `visit` with each stretch of valid UTF-8 that starts and ends with a run of bytes above 7F, within one line.
template <typename Visit>
void for_each_utf8_stretch(std::string_view bytes, Visit visit) {
  // Half a run is UTF-8 by chance far more often than a whole one, but hardly ever with this many bytes.
  constexpr std::size_t long_run = 18, longest_stretch = 96;
  const auto is_high = [](char byte) { return (byte & 0x80) != 0; };
  for (std::size_t at = next_possible_utf8(bytes, 0); at < bytes.size();) {
    const std::string_view valid = valid_utf8_prefix(bytes.substr(at, longest_stretch));
    std::string_view rest = valid, stretch = take_until(rest, "\r\n");
    if (rest.empty() && at + valid.size() < bytes.size() && is_high(bytes[at + valid.size()])) {
      const auto cut_run =
          static_cast<std::size_t>(std::find_if_not(valid.rbegin(), valid.rend(), is_high) - valid.rbegin());
      if (cut_run < long_run) stretch.remove_suffix(cut_run);
    }
    while (!stretch.empty() && !is_high(stretch.back())) stretch.remove_suffix(1);
    if (!stretch.empty()) visit(stretch);
    at = next_possible_utf8(bytes, at + std::max<std::size_t>(stretch.size(), 1));
  }
}

std::string_view with_whole_words(std::string_view bytes, std::string_view stretch) {
  constexpr std::size_t longest_part = 12;
  std::size_t begin = stretch.data() - bytes.data(), end = begin + stretch.size();
  for (std::size_t i = 0; i < longest_part && begin > 0 && is_alpha(bytes[begin - 1]); ++i) --begin;
  // The second byte of an East Asian character can be any from `@` on.
  for (std::size_t i = 0; i < longest_part && end < bytes.size() && in_range(byte_at(bytes, end), '@', '~'); ++i) ++end;
  return bytes.substr(begin, end - begin);
}

// One in seven characters of an East Asian encoding is also a letter of UTF-8. One or two of those are evidence only as
// part of a Latin word, and not behind an ASCII letter that is the second byte of a character.
bool is_double_byte_by_chance(std::string_view bytes, std::string_view stretch, Encoding legacy) {
  constexpr std::size_t two_characters = 4;
  if (is_single_byte(legacy) || stretch.size() > two_characters) return false;
  const auto begin = static_cast<std::size_t>(stretch.data() - bytes.data()), end = begin + stretch.size();
  const bool follows_trail = begin > 1 && !is_ascii(byte_at(bytes, begin - 2)) && byte_at(bytes, begin - 1) >= '@';
  const bool is_in_word = (begin > 0 && is_alpha(bytes[begin - 1])) || (end < bytes.size() && is_alpha(bytes[end]));
  return (follows_trail || !is_in_word) && decode(stretch, legacy, {OnError::fail, Bom::keep}).ok();
}

}  // namespace

std::optional<Mixture> find_mixture(std::string_view bytes, Encoding legacy) {
  constexpr std::size_t most_scored = 16, shown_size = 24;
  if (legacy == Encoding::utf_8 || !extends_ascii(legacy) || valid_utf8_prefix(bytes).size() == bytes.size())
    return std::nullopt;

  // Short stretches are often valid by chance, so only the longest few are scored.
  std::vector<std::string_view> longest;
  std::size_t count = 0;
  for_each_utf8_stretch(bytes, [&](std::string_view stretch) {
    ++count;
    if (is_double_byte_by_chance(bytes, stretch, legacy)) return;
    if (longest.size() == most_scored && stretch.size() <= longest.back().size()) return;
    const auto same_words = [&](std::string_view other) {
      return other == stretch && with_whole_words(bytes, other) == with_whole_words(bytes, stretch);
    };
    if (std::ranges::any_of(longest, same_words)) return;
    longest.insert(std::ranges::upper_bound(longest, stretch.size(), std::greater<>(), &std::string_view::size),
                   stretch);
    if (longest.size() > most_scored) longest.pop_back();
  });

  // Each stretch must make up for the chance that one of so many reads well by luck, and all together for the rarity of
  // mixed files, about one in 400.
  const int luck = model::nats(3 + std::log(static_cast<double>(std::max<std::size_t>(count, 1))) / 2);
  std::int64_t evidence = 0;
  std::string_view first;
  for (const std::string_view stretch : longest) {
    const std::string_view words = with_whole_words(bytes, stretch);
    const std::int64_t gain = model::text_costs(decode(words, legacy, {.bom = Bom::keep}).text).best() -
                              model::text_costs(words).best() - luck;
    if (gain <= 0) continue;
    evidence += gain;
    if (first.empty() || stretch.data() < first.data()) first = stretch;
  }
  if (evidence < model::nats(6)) return std::nullopt;
  return Mixture{static_cast<std::size_t>(first.data() - bytes.data()),
                 valid_utf8_prefix(with_whole_words(bytes, first).substr(0, shown_size))};
}

std::string without_utf8(std::string_view bytes) {
  std::string rest;
  const char* kept = bytes.data();
  for_each_utf8_stretch(bytes, [&](std::string_view stretch) {
    rest.append(kept, stretch.data());
    kept = stretch.data() + stretch.size();
  });
  return rest.append(kept, bytes.data() + bytes.size());
}

}  // namespace charsift::detection
