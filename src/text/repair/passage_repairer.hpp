#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/repair/judge.hpp"
#include "text/repair/line_undoer.hpp"
#include "text/repair/repairs.hpp"
#include "text/repair/screen.hpp"
#include "text/repair/strays.hpp"

namespace charsift::repair {

/// Repairs the passages of one file or column, each in the light of those before it. A passage takes the cheapest way
/// that is safe: familiar text is passed, a misreading that the file has settled is undone by table, and the rest goes
/// to the judge. The longer that finds nothing new, the fewer it gets of the passages with only a new name or sign.
class PassageRepairer {
 public:
  explicit PassageRepairer(const Settings& settings);

  struct Request {
    std::string_view bytes;
    std::size_t offset;    ///< Of `bytes`, as the result is to count it.
    bool is_well_formed;   ///< If not, it goes to `strays`.
    bool is_cut;           ///< It ends in the middle of a line.
    bool starts_field;     ///< A file may have started here before it was pasted into another.
    bool may_gain_syntax;  ///< A repair may add quotes, delimiters and line ends.
    bool is_last;          ///< So that there is no use in learning from it.
    /// Whether to stop for a survey at a misreading that is not yet established: if it is plausible, or even if weak.
    bool may_survey, may_survey_if_weak;
    bool may_glance;  ///< Whether to stop for one even at a passage that seems correct, if it says little.
  };
  struct Response {
    std::size_t size = 0;      ///< How many of the bytes are done. None are if it wants a survey.
    bool is_novel = false;     ///< It was not familiar, and so belongs in a later survey.
    bool has_suspect = false;  ///< It wants the survey because it may be garbled, not because it says too little.
    bool is_partial = false;   ///< Some of its words were misread UTF-8, and the others are not familiar.
  };
  /// Adds to `out`. Of a U+FFFD in a patch, it sets `repaired_offset` to the place in `out.text`.
  Response repair(const Request& request, Repairs& out);
  /// Does the same to many lines at once, as far as they are familiar text in the file's legacy encoding. Returns how
  /// many of the bytes that is.
  std::size_t decode_lines(std::string_view bytes, std::size_t offset, Repairs& out);

  /// The offset in well-formed `text`, from `from` on, of the first character that needs `repair`, or else its size.
  [[nodiscard]] std::size_t find_trouble(std::string_view text, std::size_t from);
  /// Whether all passages with more than ASCII need it.
  [[nodiscard]] bool wants_every_passage() const noexcept;

  /// For well-formed passages that lie near each other. Returns whether they established a misreading.
  /// Unless one of them `has_suspect`, it first takes a glance at them all.
  bool survey(std::span<const std::string_view> sample, bool has_suspect = true);

  /// The search may take time in proportion to the input.
  void earn_time(std::size_t input_size) noexcept;
  /// Frees the judge's buffers, which are large.
  void rest() noexcept { judge_.reset(); }

  [[nodiscard]] StrayReader& strays() noexcept { return strays_; }
  [[nodiscard]] Stories& stories() noexcept { return stories_; }
  [[nodiscard]] const RepairOptions& options() const noexcept { return settings_.options; }

 private:
  /// Deeper misreadings are undone too, but without evidence.
  static constexpr std::size_t counted_depths = 3;
  enum class TableResult : std::uint8_t { done, wants_survey, needs_judge, not_garbled, unchanged };

  [[nodiscard]] bool is_respelling() const noexcept;
  [[nodiscard]] Step step_of(Misreading misreading) const noexcept;
  Judge& judge();
  std::size_t find_unvouched(std::string_view text, std::size_t from, bool may_vouch);
  bool is_familiar(std::string_view text, bool may_vouch);
  bool is_nearly_familiar(std::string_view text, std::size_t from);
  void count_verdict(bool is_surprise) noexcept;
  [[nodiscard]] std::size_t spot_check_interval() const noexcept;

  bool decode_by_table(const Request& request, Repairs& out, Response& response);
  std::size_t record_decoded(std::size_t offset, Repairs& out);
  TableResult undo_by_table(const Request& request, Repairs& out, Response& response);
  int gain_of_first_runs(std::string_view garbled, const LineUndoer& undone, bool in_any_language);

  bool undo_misreadings(const Request& request, bool is_familiar, Repairs& out, Response& response);
  [[nodiscard]] bool wants_survey(const Request& request, const Verdict& verdict) const noexcept;
  [[nodiscard]] bool wants_glance(const Request& request, const Verdict& verdict) const noexcept;
  void add_doubt(const Request& request, const Verdict& verdict, Repairs& out);
  bool respell();
  std::size_t record(const Request& request, Repairs& out);

  Settings settings_;
  SearchSpace space_;
  const Catalog& catalog_;
  StrayReader strays_;
  Stories stories_;
  std::array<Evidence, counted_depths> evidence_;
  LanguageTally languages_;
  PairScreen screen_;
  std::int64_t credit_;                // In the units of `Judge::take_work`.
  std::size_t expected_verdicts_ = 0;  // Since the last surprise, roughly.
  std::size_t since_spot_check_ = 0;
  bool has_left_passage_ = false;  // Some passage was judged and not repaired.

  std::unique_ptr<Judge> judge_;
  std::array<LineUndoer, 3> undoers_;  // For the outermost misreading, and by turns for those beneath it.
  Passage passage_;
  std::string utf8_;
  std::u32string word_;
};

}  // namespace charsift::repair
