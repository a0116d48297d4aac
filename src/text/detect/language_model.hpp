#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "text/detect/model.hpp"

// How much a run of Unicode text reads like real text, in each of the model's languages.
//
// A cost is minus the logarithm of a chance, so lower is better, costs add up, and of two readings of the same bytes
// the one that costs `nats(3)` less is 20 times as likely. In its own language a letter costs 2 to 3 nats, an ideograph
// 5 to 7, and a common symbol 5 to 9; a letter that the language lacks costs 13 to 19, and a C1 control or U+FFFD 21.
// Capitals inside a word, a change of script inside a word and symbols in odd places cost more.
namespace charsift::model {

constexpr int nats(double amount) noexcept { return static_cast<int>(amount * 8); }

/// An index into `language_tags`. The one with an empty tag is a loose model of Western names from any language.
using Language = std::size_t;

/// For a BCP 47 tag or a locale's name, in any case.
[[nodiscard]] std::optional<Language> find_language(std::string_view tag) noexcept;

/// As a neighbour: the text may go on, so it may start or end inside a word.
inline constexpr char32_t unknown_neighbour = 0x110000;

/// The cost of a text in each language. Add them up over a document to learn its language.
struct TextCosts {
  std::array<std::int64_t, language_count> by_language{};

  [[nodiscard]] Language best_language() const noexcept {
    return static_cast<Language>(std::ranges::min_element(by_language) - by_language.begin());
  }
  [[nodiscard]] std::int64_t best() const noexcept { return by_language[best_language()]; }
};

/// For text of any length, in linear time and without allocating. `before` and `after` are the characters around it,
/// which are not charged for. To compare two readings, give both the same whole words.
[[nodiscard]] TextCosts text_costs(std::u32string_view text, char32_t before = ' ', char32_t after = ' ') noexcept;
/// The same for well-formed UTF-8.
[[nodiscard]] TextCosts text_costs(std::string_view text, char32_t before = ' ', char32_t after = ' ') noexcept;

/// The detector's narrower form of `TextCosts`. Lanes beyond `language_count` are never the lowest.
struct Costs {
  alignas(16) std::array<std::int16_t, lanes> by_language;

  template <typename Weight>
  [[nodiscard]] static Costs of(const std::array<Weight, lanes>& weights) noexcept {
    Costs costs;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): weights are signed numbers, not characters.
    for (std::size_t i = 0; i < lanes; ++i) costs.by_language[i] = weights[i];
    return costs;
  }
  /// Quicker than what compilers do to clear an array of this size.
  [[nodiscard]] static Costs zero() noexcept { return of(charsift_model.rows[zero_row]); }

  template <typename Weights>
  void add(const Weights& weights) noexcept {
    for (std::size_t i = 0; i < lanes; ++i) by_language[i] = static_cast<std::int16_t>(by_language[i] + weights[i]);
  }
  void add(const Costs& other) noexcept { add(other.by_language); }
  void add_to_all(int cost) noexcept {
    for (std::int16_t& lane : by_language) lane = static_cast<std::int16_t>(lane + cost);
  }
  void limit_to(int cost) noexcept {
    for (std::int16_t& lane : by_language) lane = std::min(lane, static_cast<std::int16_t>(cost));
  }
  [[nodiscard]] int best() const noexcept {
    std::int16_t lowest = INT16_MAX;
    for (const std::int16_t lane : by_language) lowest = std::min(lowest, lane);
    return lowest;
  }
  [[nodiscard]] Language best_language() const noexcept {
    return static_cast<Language>(std::ranges::find(by_language, best()) - by_language.begin());
  }
};

inline constexpr std::size_t longest_piece = 48;

/// For at most `longest_piece` characters.
[[nodiscard]] Costs piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept;

/// Asks for the n-grams of the ASCII words in `bytes`, so that they have arrived when those are scored.
void prefetch_plain_words(std::string_view bytes) noexcept;

[[nodiscard]] Kind kind_of(char32_t code_point) noexcept;
constexpr bool is_letter(Kind kind) noexcept { return kind <= Kind::ideograph; }

}  // namespace charsift::model
