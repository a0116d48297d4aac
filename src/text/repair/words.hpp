#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/catalog.hpp"
#include "text/repair/characters.hpp"
#include "text/repair/weights.hpp"

// A passage as words, and what they cost in each language.
namespace charsift::repair {

inline constexpr std::size_t lane_count = model::common_language_count + model::further_lanes;
/// A spare lane holds the cost of being "odd but correct", as if that were one more language. It also stands for
/// the languages that the model does not know, whose words are each like those of some other.
inline constexpr model::Language odd_language = lane_count - 1;
static_assert(odd_language >= model::language_count);

/// A run of ASCII letters and other characters than ASCII.
struct Word {
  std::uint32_t begin, end;
  bool is_plain;  ///< It is all ASCII.
};

/// A word ends behind an ASCII sign that may be the second byte of a character, and where East Asian text starts or
/// ends, since that has no spaces.
void split_words(std::u32string_view text, std::vector<Word>& words);

/// Whether the commonest misreading would leave the characters at `at`, however ordinary they are.
[[nodiscard]] bool starts_commonest_garble(std::u32string_view text, std::size_t at) noexcept;

/// Whether all of `text` is UTF-8 that was read as `page`. If so, `bytes` is that UTF-8.
[[nodiscard]] bool is_utf8_behind(std::u32string_view text, Catalog::Page page, std::string& bytes);

/// What a few words cost in each language. Each of them may be foreign to that language, at a price.
struct WordCosts {
  int lowest = 0;
  model::WideCosts excess{};

  [[nodiscard]] int operator[](model::Language language) const noexcept {
    return lowest + excess.by_language[language];
  }
};

/// The sum over a passage.
struct LineCosts {
  std::array<std::int32_t, lane_count> by_language{};

  void add(const WordCosts& costs) noexcept {
    for (std::size_t i = 0; i < lane_count; ++i) by_language[i] += costs[i];
  }
  void subtract(const WordCosts& costs) noexcept {
    for (std::size_t i = 0; i < lane_count; ++i) by_language[i] -= costs[i];
  }
  [[nodiscard]] model::Language best_language() const noexcept;
};

/// Whose words they are. The rival "odd but correct" is there for text as it stands. C1 controls are as sure a
/// sign of damage as UTF-8's sequences, so their repair counts as one of UTF-8.
enum class Source : std::uint8_t { as_is, utf8_repair, legacy_repair };

/// Adds the costs of the words in `text`, which stands between `before` and `after`. Returns how many it scored.
std::size_t add_costs(WordCosts& costs, std::u32string_view text, char32_t before, char32_t after, Source source,
                      const Weights& weights) noexcept;

/// What the words in `text` would cost if they were ordinary for `language`.
[[nodiscard]] int usual_cost_of(std::u32string_view text, model::Language language) noexcept;

constexpr char32_t character_before(std::u32string_view text, std::size_t at) noexcept {
  return at > 0 ? text[at - 1] : ' ';
}
constexpr char32_t character_at(std::u32string_view text, std::size_t at) noexcept {
  return at < text.size() ? text[at] : ' ';
}

}  // namespace charsift::repair
