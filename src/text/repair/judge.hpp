#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/evidence.hpp"
#include "text/repair/reading.hpp"

namespace charsift::repair {

struct Verdict {
  std::size_t misreading;
  bool sure;  ///< It needed no evidence from other passages.
};

/// Decides which misreading, if any, garbled which words of a passage.
class Judge {
 public:
  /// `cut` says that the text goes on.
  std::optional<Verdict> decide(std::u32string_view text, bool cut, Suspects suspects, const Leaning& leaning);
  /// The repair for the last verdict.
  [[nodiscard]] const std::vector<Piece>& pieces() const noexcept { return chosen_; }

  /// Whether a word reads so much better with one of `suspects` undone that its passage deserves a verdict.
  bool is_suspicious(std::u32string_view word, bool cut, Suspects suspects);

 private:
  /// How much better a word reads once it is repaired.
  struct Gain {
    int proof;  ///< Over the best case for its being correct. This decides whether to repair.
    int plain;  ///< Over the word as it is. This decides how.
  };
  void read(std::u32string_view text, bool cut, const Misreading& misreading);
  void weigh_words(std::u32string_view text, const Misreading& misreading);
  Gain gain(std::u32string_view text, const Word& word, const Misreading& misreading);
  int choose_words(std::u32string_view text, int within_row, int between_rows);

  Reading reading_;
  std::vector<Gain> gains_;  // For each word of `reading_`.
  struct Choice {
    bool garbled, garbled_after_garbled, correct_after_garbled;
  };
  std::vector<Choice> choices_;
  std::vector<Piece> chosen_;
  std::u32string original_, repaired_;
  struct {
    std::u32string word;
    char32_t before = 0, after = 0;
    int cost = 0;
  } latest_;  // Several misreadings ask about the same word.
};

}  // namespace charsift::repair
