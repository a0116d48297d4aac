#pragma once

#include <array>
#include <bitset>
#include <span>
#include <string_view>
#include <vector>

#include "text/restore/other_scripts.hpp"
#include "text/restore/site_reader.hpp"

namespace charsift::restore {

/// Guesses the lost characters of one text, passage by passage. It gathers what the sites say about each other: whether
/// question marks are damage here at all, and whether a mark stands for a character or for a byte.
class Guesser {
 public:
  struct Findings {
    std::vector<Guess> guesses;
    /// The indexes of question marks that are likely damage, and were not guessed.
    std::vector<std::size_t> lost_question_marks;
  };

  /// Throws as `Lexicon` does.
  Guesser(std::string_view lexicon, bool lists_alternatives);
  Guesser(const Guesser&) = delete;
  Guesser& operator=(const Guesser&) = delete;

  /// Takes note of the intact words, of any part of the text and in any order.
  void learn(std::u32string_view text) { file_words_.learn(text); }
  /// For the passages in order. The result is in order too, and valid until the next call.
  const Findings& guess(const Passage& passage);

 private:
  /// Evidence that builds up from site to site, in either direction, and fades with the distance.
  class Evidence {
   public:
    Evidence(float lowest, float highest) noexcept : lowest_(lowest), highest_(highest) {}

    /// Replaces what each site adds by what all the others add up to there.
    void spread(std::span<const Site> sites, std::vector<float>& amounts);

   private:
    float lowest_, highest_;
    float carried_ = 0;  // From the passage before.
  };

  /// The letters beyond ASCII that stand intact in a stretch.
  enum class Kept : std::uint8_t { nothing, latin1, more };

  void survey_marks(const Passage& passage);
  void survey_question_marks(const Passage& passage, std::span<const Stretch> stretches);
  void survey_punctuation(const Passage& passage);
  [[nodiscard]] Circumstances circumstances_of(const Passage& passage, std::size_t stretch, std::size_t site) const;
  [[nodiscard]] bool has_lost_whole_words(const Stretch& stretch) const noexcept;
  void guess_site(const Passage& passage, std::size_t stretch, std::size_t site, bool is_among_ruins);
  void guess_characters(const Passage& passage, const Site& site, std::size_t first_guess);
  void take_note_of(const Guess& guess);

  Lexicon lexicon_;
  bool lists_alternatives_;
  FileWords file_words_;
  LanguageFinder languages_;
  SiteReader reader_;
  CharacterGuesser characters_;

  Evidence of_bytes_, of_damage_;
  std::vector<Site> sites_;
  std::vector<float> byte_odds_, damage_;  // By site.
  std::vector<bool> may_close_quote_;      // By site.
  std::vector<Kept> kept_;                 // By stretch.
  std::bitset<256> surviving_;
  Cost cost_of_surviving_ = 0;
  std::array<std::array<float, 2>, 128>
      starts_{};  // How often a small letter and a capital follow each `field_opener`.
  std::size_t shared_marks_ = 0, separate_marks_ = 0;  // Of the pairs of letters that can share one.
  std::size_t lost_symbols_ = 0, intact_symbols_ = 0;
  char32_t open_quote_ = 0;
  std::size_t open_quote_index_ = 0;
  Findings findings_;
};

}  // namespace charsift::restore
