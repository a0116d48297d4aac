#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "text/detect/language_model.hpp"
#include "text/restore/guess.hpp"
#include "text/restore/lexicon.hpp"
#include "text/restore/passage.hpp"
#include "text/restore/vocabulary.hpp"

namespace charsift::restore {

/// Guesses single characters in any script, where few come into question: those that a remnant of mojibake allows, or
/// the letters that complete a known word. It asks the detector's model, the lexicon and the file's words.
class CharacterGuesser {
 public:
  CharacterGuesser(const Lexicon& lexicon, const FileWords& file_words) : lexicon_(lexicon), file_words_(file_words) {}

  /// Call it for each new passage.
  void forget_place() noexcept { language_end_ = 0; }
  /// For the run of U+FFFD that starts at `index`, or for one of them if it has a remnant. Indexes do not decrease.
  [[nodiscard]] std::optional<Guess> guess(const Passage& passage, std::size_t index);

 private:
  void find_language(const Passage& passage, std::size_t index);
  [[nodiscard]] Cost cost_in_words(std::u32string_view text, std::size_t index, Cost by_letters) const;

  const Lexicon& lexicon_;
  const FileWords& file_words_;
  model::Language language_ = 0;
  std::size_t language_end_ = 0;  // The index up to which `language_` holds.
};

}  // namespace charsift::restore
