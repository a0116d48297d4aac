#pragma once

#include <span>
#include <string>

#include "text/detect/language_model.hpp"

// The hypothesis "none of these": that even the best reading is wrong, because the true encoding is not a candidate.
namespace charsift::detection {

/// A word, or a part of a long one, as the best reading has it.
struct SampleWord {
  std::u32string text;
  char32_t before = ' ', after = ' ';
  bool is_picked = false;  ///< For a rare character in it, so it says nothing of the text as a whole.
};

/// Two signs of a wrong reading, in nats. Both are near 0 for real text.
struct Misfit {
  /// How much more the words cost than real words of their language do. A foreign table makes it large.
  double excess = 0;
  /// How much better they read if some characters are each replaced, throughout, by a letter of the language that the
  /// text lacks. A near twin of the reading's table makes it large.
  double substitution_gain = 0;
  /// No sign of that, but what speaks for the encoding from outside the bytes, as the logarithm of odds.
  double support = 0;
};

/// The most that real words of `language` should cost, if they have this many letters and ends of words.
[[nodiscard]] int allowed_cost(std::size_t letters, model::Language language) noexcept;

/// `language_costs` is what else is known of the language, such as the priors of `encoding`. `present` has the
/// characters beyond ASCII of the whole text; if it is empty, no substitution is tried.
[[nodiscard]] Misfit measure_misfit(std::span<const SampleWord> words, const model::Costs& language_costs,
                                    Encoding encoding, std::u32string_view present);

/// The chance that a reading with this misfit is wrong.
[[nodiscard]] double chance_of_unknown_encoding(const Misfit& misfit) noexcept;

}  // namespace charsift::detection
