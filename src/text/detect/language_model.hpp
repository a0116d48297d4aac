#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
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

/// An index into `language_tags`.
using Language = std::size_t;

/// As a neighbour: the text may go on, so it may start or end inside a word.
inline constexpr char32_t unknown_neighbour = 0x110000;

/// The cost of a short text in each language, in a form that compilers turn into vector code.
template <std::size_t lanes>
struct LaneCosts {
  alignas(16) std::array<std::int16_t, lanes> by_language;

  template <typename Weight>
  [[nodiscard]] static LaneCosts of(const std::array<Weight, lanes>& weights) noexcept {
    LaneCosts costs;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): weights are signed numbers, not characters.
    for (std::size_t i = 0; i < lanes; ++i) costs.by_language[i] = weights[i];
    return costs;
  }
  [[nodiscard]] static LaneCosts zero() noexcept {
    // Widening a row is quicker than what compilers do to clear an array of this size.
    if constexpr (lanes == common_language_count) return of(charsift_model.common.rows[zero_row]);
    return {};
  }

  template <typename Weight>
  void add(const std::array<Weight, lanes>& weights) noexcept {
    for (std::size_t i = 0; i < lanes; ++i) by_language[i] = static_cast<std::int16_t>(by_language[i] + weights[i]);
  }
  void add(const LaneCosts& other) noexcept { add(other.by_language); }
  void add_to_all(int cost) noexcept {
    for (std::int16_t& lane : by_language) lane = static_cast<std::int16_t>(lane + cost);
  }
  void limit_to(int cost) noexcept {
    for (std::int16_t& lane : by_language) lane = std::min(lane, static_cast<std::int16_t>(cost));
  }
  void limit_to(const LaneCosts& other) noexcept {
    for (std::size_t i = 0; i < lanes; ++i) by_language[i] = std::min(by_language[i], other.by_language[i]);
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

/// In the common languages.
using Costs = LaneCosts<common_language_count>;
/// In all languages. The lanes beyond `language_count` repeat the last language.
using WideCosts = LaneCosts<common_language_count + further_lanes>;

/// With more characters than this, a cost might not fit its lane.
inline constexpr std::size_t longest_piece = 48;

/// For at most `longest_piece` characters: words, symbols or both. `before` and `after` are the characters around
/// them, which are not charged for. To compare two readings, give both the same whole words.
[[nodiscard]] Costs piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept;

/// The same in all languages, in about three times as long. Correct text comes in more shapes than legacy encodings
/// give, so this composes it (NFC) first, and takes a no-break space for a space that costs 3.5 nats.
[[nodiscard]] WideCosts wide_piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept;

/// One lane of that. For a common language it takes a third of the time, and may differ on words that are foreign to
/// it.
[[nodiscard]] int piece_cost(std::u32string_view text, Language language, char32_t before, char32_t after) noexcept;

/// What a letter or symbol costs with no context, in either case. For a letter that includes the 1 to 4 nats that a
/// pair of letters costs if the language lacks it.
[[nodiscard]] WideCosts character_costs(char32_t code_point) noexcept;
/// Minus the logarithm of a character's frequency in a common language. Not for ideographs.
[[nodiscard]] int frequency_cost(char32_t code_point, Language language) noexcept;

/// The cost of a text of any length in each of the first `count` languages.
template <std::size_t count>
struct TotalCosts {
  std::array<std::int64_t, count> by_language{};

  [[nodiscard]] Language best_language() const noexcept {
    return static_cast<Language>(std::ranges::min_element(by_language) - by_language.begin());
  }
  [[nodiscard]] std::int64_t best() const noexcept { return by_language[best_language()]; }
};

using TextCosts = TotalCosts<common_language_count>;
using WideTextCosts = TotalCosts<language_count>;

/// `piece_costs` and `wide_piece_costs` for text of any length, in linear time and without allocating. UTF-8 must be
/// well-formed.
[[nodiscard]] TextCosts text_costs(std::u32string_view text, char32_t before = ' ', char32_t after = ' ') noexcept;
[[nodiscard]] TextCosts text_costs(std::string_view text, char32_t before = ' ', char32_t after = ' ') noexcept;
[[nodiscard]] WideTextCosts wide_text_costs(std::u32string_view text, char32_t before = ' ',
                                            char32_t after = ' ') noexcept;
[[nodiscard]] WideTextCosts wide_text_costs(std::string_view text, char32_t before = ' ',
                                            char32_t after = ' ') noexcept;

[[nodiscard]] Kind kind_of(char32_t code_point) noexcept;
constexpr bool is_letter(Kind kind) noexcept { return kind <= Kind::ideograph; }
/// For a letter. Combining accents count as Latin.
[[nodiscard]] Script script_of(char32_t code_point) noexcept;
/// Leaves the characters beyond the Basic Multilingual Plane as they are.
[[nodiscard]] char32_t to_small(char32_t code_point) noexcept;

/// The one character that NFC makes of two, or 0.
[[nodiscard]] char32_t compose(char32_t first, char32_t second) noexcept;

}  // namespace charsift::model
