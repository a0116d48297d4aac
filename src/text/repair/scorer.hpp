#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "text/repair/reading.hpp"

namespace charsift::repair {

/// What undoing a misreading costs before the text is read.
struct ReadingPrior {
  const model::WideCosts* by_language = nullptr;  ///< Empty if it is the same in all.
  int eighths = 8, unused = 0;                    ///< How much of that counts, and what stands for `Codec::unused`.
  int switching = 0;                              ///< For each change between garbled and correct words.
  Effects known_effects = 0;
  Source source = Source::legacy_repair;

  [[nodiscard]] int cost_in(model::Language language) const noexcept {
    return std::min(by_language->by_language[language] * eighths >> 3, unused);
  }
};

/// A reading with the spans that are better undone.
struct ScoredReading {
  Reading reading;
  std::vector<bool> is_chosen;     ///< For each span.
  std::vector<std::size_t> costs;  ///< For each span, the number of the costs of its repair.
  model::Language language = 0;
  int cost = 0;           ///< Of the whole passage, with `encoding_cost`.
  int encoding_cost = 0;  ///< `ReadingPrior::by_language` in that language.
  Effects effects = 0;
  std::uint64_t hash = 0;  ///< Of the text that it gives.
};

/// How good the text of a reading is in itself.
struct Fit {
  int cost = 0, usual_cost = 0;            ///< Of the words that were undone.
  int kept_cost = 0, kept_usual_cost = 0;  ///< Of the other words beyond ASCII.
  std::size_t changed_words = 0, kept_words = 0;
  std::size_t broken_words = 0;    ///< Those that still look garbled.
  std::size_t stray_words = 0;     ///< Those that were undone but for some character.
  std::size_t ordinary_words = 0;  ///< Those in Latin letters that were ordinary in some language.
  std::size_t spoiled_words = 0;   ///< Those of them that read far worse now.
  std::size_t odd_kept_words = 0;  ///< Those of the others that no language would have.
  std::size_t trail_bytes = 0;     ///< In the UTF-8 of the different characters that it gives.
};

/// Scores the readings of one passage, and each different word only once.
class PassageScorer {
 public:
  /// Scores the passage as it stands. `garbled` must outlive the calls below.
  void start(const Garbled& garbled, const LineCosts& priors, const Weights& weights);

  /// The priors, and the passage's plain words.
  [[nodiscard]] const LineCosts& languages() const noexcept { return languages_; }
  [[nodiscard]] model::Language language() const noexcept { return language_; }
  [[nodiscard]] int cost() const noexcept { return as_is_.by_language[language_]; }
  [[nodiscard]] std::size_t letter_count() const noexcept { return letter_count_; }
  /// Roughly the most by which a reading with as many letters could be better.
  [[nodiscard]] int most_gain() const noexcept;

  /// Fills in the rest of `scored` from its reading. Returns false if that changes nothing, or is far behind `rival`.
  bool score(ScoredReading& scored, const ReadingPrior& prior, const ScoredReading* rival);
  [[nodiscard]] Fit measure_fit(const ScoredReading& scored);

  std::size_t work = 0;  ///< Counts the words that were scored.

 private:
  struct SpanScore {
    int gain;  // In the language of the reading.
    bool is_repeat, follows_correct, is_banned;
    bool correct_after_garbled, garbled_after_garbled;  // The best ways to come here.
  };

  std::size_t costs_of(std::u32string_view text, char32_t before, char32_t after, Source source);
  std::size_t costs_of_word(std::size_t word);
  bool score_spans(ScoredReading& scored, Source source, const ScoredReading* rival);
  /// What the passage costs in each language with the chosen spans undone.
  [[nodiscard]] LineCosts total(const ScoredReading& scored, const ReadingPrior& prior) const;
  [[nodiscard]] LineCosts add_up(const ScoredReading& scored, const ReadingPrior& prior) const;
  int cost_as_is(const Span& span, model::Language language);
  int lowest_as_is(const Span& span);
  void choose_spans(ScoredReading& scored, int switching);
  bool ban_idle_effects(const ScoredReading& scored, Effects known);
  [[nodiscard]] int swallowed_cost(const Span& span) const noexcept;

  const Garbled* garbled_ = nullptr;
  const Weights* weights_ = nullptr;
  LineCosts languages_, as_is_;
  model::Language language_ = 0;
  std::size_t letter_count_ = 0;
  std::vector<WordCosts> costs_;
  std::vector<std::uint64_t> hashes_;       // For each of `costs_`.
  std::array<std::uint16_t, 512> slots_{};  // By hash: a number in `costs_`, plus 1.
  std::vector<std::size_t> word_costs_;     // For each word: the same.
  std::vector<bool> is_repeat_;
  std::vector<SpanScore> spans_;
  bool ends_correct_ = false;
  std::u32string text_;
};

/// Equal for readings that give the same text.
[[nodiscard]] std::uint64_t hash_of(std::span<const Piece> pieces) noexcept;

}  // namespace charsift::repair
