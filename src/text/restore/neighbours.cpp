#include "text/restore/neighbours.hpp"

#include <algorithm>
#include <optional>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

std::optional<Cost> find_weight(const Language& language, std::uint64_t kind, std::uint64_t own,
                                std::uint64_t other) noexcept {
  const char* found = language.weights.find(hash_step(hash_step(kind + 1, own), other));
  return found != nullptr ? std::optional(static_cast<Cost>(static_cast<std::int8_t>(*found)) / 8) : std::nullopt;
}

Cost weight(const Language& language, std::uint64_t kind, std::uint64_t own, std::uint64_t other) noexcept {
  return find_weight(language, kind, own, other).value_or(0);
}

constexpr std::u32string_view bound_symbols = U"’°²³ºªµ·";

/// Walks away from a site, by words with their symbols, numbers and single other characters.
class NeighbourWalk {
 public:
  NeighbourWalk(const Lexicon& lexicon, const Passage& passage, const Site& site, bool forwards) noexcept
      : lexicon_(lexicon),
        passage_(passage),
        mark_(site.mark),
        at_(forwards ? site.end : site.begin - 1),
        step_(forwards ? 1 : SIZE_MAX) {}

  std::u32string_view next() noexcept {
    for (std::size_t spaces = 0; spaces < longest_word && passage_.at(at_) == ' '; ++spaces) at_ += step_;
    const char32_t first = passage_.at(at_);
    if (is_line_end(first)) return U"\n";
    const std::size_t start = at_;
    std::size_t size = 0;
    const auto take_while = [&](auto belongs) {
      for (; size < longest_word && belongs(passage_.at(at_)); ++size) at_ += step_;
    };
    take_while([this](char32_t c) { return is_in_chunk(c); });
    if (size == 0) take_while(is_ascii_digit);
    if (size == 0) at_ += step_, size = 1;
    return passage_.text().substr(step_ == 1 ? start : at_ + 1, size);
  }

 private:
  [[nodiscard]] bool is_in_chunk(char32_t c) const noexcept {
    return c == mark_ || is_letter(c) ||
           (!is_ascii(c) && lexicon_.tokens().find(static_cast<char16_t>(c)) != std::u16string_view::npos);
  }

  const Lexicon& lexicon_;
  const Passage& passage_;
  char32_t mark_;
  std::size_t at_, step_;
};

}  // namespace

Outline outline_of(std::u32string_view text, char32_t site_mark) noexcept {
  if (is_ascii_digit(text[0])) text = U"0";
  Outline outline;
  std::array<char32_t, 3> last{};
  for (const char32_t c : text) {
    const char32_t kept = is_ascii(c) && c != site_mark ? to_small(c) : mark;
    if (kept == mark && last[2] == mark) continue;
    outline.whole = hash_step(outline.whole, kept);
    last = {last[1], last[2], kept};
  }
  for (std::size_t size = 1; size <= 3; ++size) {
    for (std::size_t i = 3 - size; i < 3; ++i) {
      if (last[i] != 0) outline.endings[size - 1] = hash_step(outline.endings[size - 1], last[i]);
    }
  }
  return outline;
}

Neighbours neighbours_of(const Lexicon& lexicon, const Passage& passage, const Site& site) noexcept {
  NeighbourWalk backwards(lexicon, passage, site, false);
  const std::u32string_view before = backwards.next(), after = NeighbourWalk(lexicon, passage, site, true).next();
  std::size_t capitals = 0, small = 0;
  for (const std::u32string_view word : {before, after}) {
    for (const char32_t c : word) capitals += in_range(c, 'A', 'Z') ? 1 : 0, small += in_range(c, 'a', 'z') ? 1 : 0;
  }
  return {outline_of(backwards.next(), site.mark), outline_of(before, site.mark), outline_of(after, site.mark),
          capitals >= 2 && small == 0};
}

Cost word_support(const Language& language, std::u16string_view word, bool has_lost_capital,
                  const Neighbours& neighbours) noexcept {
  const Outline &before = neighbours.before, &after = neighbours.after;
  const std::uint64_t whole = text_hash(word);
  const std::u16string_view last_three = word.substr(word.size() - std::min<std::size_t>(word.size(), 3));
  Cost sum = weight(language, 0, whole, before.whole) + weight(language, 1, whole, after.whole) +
             weight(language, 2, whole, before.endings[1]) + weight(language, 3, whole, after.endings[1]);
  const auto lost = std::ranges::find_if_not(last_three, is_ascii);
  if (word.size() > 3 && lost != last_three.end()) {
    const std::uint64_t ending = text_hash(std::u16string_view(lost, last_three.end()));
    std::uint64_t kind = 4;
    for (const std::uint64_t other : {before.whole, after.whole, before.endings[1], after.endings[1],
                                      neighbours.earlier.whole, after.endings[0], after.endings[2]}) {
      sum += weight(language, kind++, ending, other);
    }
  }
  if (!has_lost_capital) return sum;
  return sum + weight(language, 11, whole, 0) + weight(language, 12, text_hash(word.substr(0, 4)), 0) +
         weight(language, 13, text_hash(last_three), 0) + weight(language, 14, 0, before.whole) +
         weight(language, 15, 0, after.whole) + weight(language, 16, 0, 0);
}

Cost support_behind_word(const Language& language, char32_t symbol, std::uint64_t word) noexcept {
  if (!is_one_of(symbol, bound_symbols)) return 0;
  const std::optional<Cost> listed = find_weight(language, 20, hash_step(0, symbol), word);
  return listed ? *listed : weight(language, 20, hash_step(0, symbol), 0);
}

Cost support_before_word(const Language& language, char32_t symbol, std::uint64_t word, char32_t first) noexcept {
  if (!is_one_of(symbol, bound_symbols)) return 0;
  const std::uint64_t own = hash_step(0, symbol);
  const std::optional<Cost> listed = word != 0 ? find_weight(language, 21, own, word) : std::nullopt;
  return listed ? *listed : weight(language, 21, own, 0) + weight(language, 22, own, hash_step(0, first));
}

Cost symbol_support(const Language& language, char32_t symbol, const Outline& before, bool follows_space,
                    const Outline& after, bool precedes_space) noexcept {
  const std::uint64_t own = hash_step(0, symbol), left = follows_space ? U'1' : U'0',
                      right = precedes_space ? U'1' : U'0';
  return weight(language, 17, hash_step(own, left), before.whole) +
         weight(language, 18, hash_step(own, right), after.whole) +
         weight(language, 19, own, hash_step(hash_step(0, left), right));
}

}  // namespace charsift::restore
