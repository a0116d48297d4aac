#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "text/repair/evidence.hpp"
#include "text/repair/excerpt.hpp"
#include "text/repair/scorer.hpp"
#include "text/repair/search_space.hpp"

namespace charsift::repair {

/// A passage, and what is known before it is read.
struct Trial {
  std::u32string_view text;
  const Evidence& evidence;
  const LanguageTally& languages;
  bool is_cut = false, may_gain_syntax = false;  ///< As in `Garbled`.
  /// The input has used up its time, so only the misreadings that it has shown, and the commonest, are tried.
  bool is_hurried = false;
  std::optional<Misreading> outer;  ///< The one that was just undone to get this text.
  bool is_joined = false;           ///< It is several passages.
  bool is_excerpt = false;          ///< It is the unusual part of a passage.
};

struct Verdict {
  enum class Outcome : std::uint8_t {
    correct,
    weak,      ///< A misreading makes it read a little better, which means something only if others agree.
    doubtful,  ///< It is left as it is, with a warning.
    garbled,
  };
  /// Why a misreading that beats "it is correct" is not undone.
  enum class Objection : std::uint8_t { none, runner_up, misfit, substitution };

  Outcome outcome = Outcome::correct;
  Objection objection = Objection::none;
  std::optional<Misreading> misreading, runner_up;
  Effects effects = 0;
  model::Language language = odd_language;           ///< Of the text as the verdict leaves it.
  model::Language repaired_language = odd_language;  ///< As the misreading would leave it.
  int gain = 0;                                      ///< By how much the text reads better,
  int surplus = 0;                                   ///< and what is left of that beyond the misreading's hurdle.
  int substitution_gain = 0;
  bool is_neutral = false;  ///< The file's leading misreading would not have changed it.
};

/// Searches for the misreading that explains a passage best, and decides whether it is clearly right. It keeps nothing
/// from one passage to the next but its buffers.
class Judge {
 public:
  explicit Judge(const SearchSpace& space) noexcept
      : space_(space), catalog_(space.catalog()), weights_(space.weights()) {}

  [[nodiscard]] Verdict judge(const Trial& trial);
  /// What the last verdict's misreading would do, in order.
  [[nodiscard]] const std::vector<Piece>& pieces() const noexcept { return pieces_; }

  /// By how much `misreading` makes the passage read better; empty if it would not have changed it. Sets `pieces`.
  [[nodiscard]] std::optional<int> gain_of(const Trial& trial, Misreading misreading);

  /// A measure of the time taken since the last call: about one for each word that was scored.
  [[nodiscard]] std::size_t take_work() noexcept;

 private:
  struct Candidate {
    Misreading misreading;
    ScoredReading scored;
    int total = INT32_MAX;  // Its cost with its hurdle.
    const KnownMisreading* known = nullptr;
  };
  struct Rival {
    Misreading misreading;
    std::uint64_t hash;
    int total;
  };
  struct Tried {
    std::uint64_t hash;  // Of a reading's pieces.
    std::size_t spans;
  };

  bool compose(std::u32string_view text);
  void uncompose_pieces();
  Verdict judge_text(const Trial& trial, std::u32string_view text);
  void start(const Trial& trial, std::u32string_view text);
  void start_scoring();
  bool undo(Misreading misreading, Effects known_effects);
  void consider(Misreading misreading);
  [[nodiscard]] const KnownMisreading* established(Misreading misreading) const noexcept;
  [[nodiscard]] bool is_everyday(Misreading misreading) const noexcept;
  [[nodiscard]] CodecId likeliest_reader(Misreading misreading, model::Language language) const noexcept;
  [[nodiscard]] int hurdle_alone(Misreading misreading, model::Language language) const noexcept;
  bool gives_usual_spelling(const ScoredReading& scored);  // Sets `result_`.
  int hurdle_for_trailing_signs(Misreading misreading, const ScoredReading& scored);
  int hurdle_for_shape(Misreading misreading, const ScoredReading& scored);
  [[nodiscard]] int hurdle_for_few_characters() const;
  [[nodiscard]] bool is_only_lone_leads() const noexcept;
  [[nodiscard]] bool is_only_lone_characters() const noexcept;
  void search_utf8();
  void search_wide();
  void search_legacy();
  bool is_beyond_doubt();
  bool is_utf8_beyond_doubt();
  void take_pieces(const ScoredReading& scored);
  Verdict decide();
  Verdict::Objection object(Verdict& verdict);
  [[nodiscard]] bool may_be_correct_row(const Fit& fit, int gain) const noexcept;
  [[nodiscard]] bool has_sequence_left() const noexcept;
  bool is_garbled_beneath();
  Judge& inner();
  std::optional<Verdict> verdict_if_plain(const Trial& trial, std::u32string_view text);

  const SearchSpace& space_;
  const Catalog& catalog_;
  const Weights& weights_;
  const Trial* trial_ = nullptr;
  std::vector<Word> words_;
  Garbled garbled_;
  PassageScorer scorer_;
  ExcerptMaker excerpts_{catalog_};
  bool is_scoring_ = false, is_neutral_ = false, is_spelled_as_usual_ = false;
  Candidate best_, current_;
  std::vector<Rival> rivals_;
  std::vector<Tried> tried_;
  std::vector<Piece> pieces_;
  std::u32string result_, composed_;
  std::vector<std::uint32_t> composed_starts_;  // Where each character of `composed_` starts in the passage.
  std::unique_ptr<Judge> inner_;                // For a part of the text, or the text beneath a misreading.
  std::size_t depth_ = 0;
};

}  // namespace charsift::repair
