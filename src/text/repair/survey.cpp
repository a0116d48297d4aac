#include "text/repair/survey.hpp"

#include <algorithm>
#include <ranges>

namespace charsift::repair {
namespace {

using Outcome = Verdict::Outcome;

/// So many sure passages in a row with one misreading end the reading of a sample.
constexpr std::size_t convincing_run = 8;
constexpr std::size_t longest_joined_text = 1200, most_misreadings = 3;
/// Passages that are each too weak settle a misreading only if this share of the sample agrees.
constexpr double agreeing_share = 0.85;

struct SampledPassage {
  std::u32string text;
  Verdict verdict;
  bool is_explained = false, has_voted = false;
};

/// Judges passages as one text, in which those that have new characters come first.
template <typename Passages>
Verdict judge_together(const Passages& passages, Judge& judge, const LanguageTally& languages) {
  std::u32string text, rest, seen;
  for (const std::u32string& passage : passages) {
    // What comes after that is cut off.
    if (text.size() > longest_joined_text) break;
    const std::size_t known = seen.size();
    for (const char32_t c : passage) {
      if (!is_ascii(c) && seen.find(c) == seen.npos) seen += c;
    }
    (seen.size() > known ? text : rest).append(passage) += ' ';
  }
  text += rest;
  if (text.size() > longest_joined_text)
    text.resize(std::min(text.rfind(' ', longest_joined_text), longest_joined_text));
  return judge.judge({.text = text, .evidence = {}, .languages = languages, .is_cut = true, .is_joined = true});
}

class Surveyor {
 public:
  Surveyor(Judge& judge, const SearchSpace& space, Evidence& evidence, LanguageTally& languages) noexcept
      : judge_(judge), space_(space), evidence_(evidence), languages_(languages) {}

  /// Returns the passages that it explained, with their misreadings undone.
  std::vector<std::u32string> run(std::vector<std::u32string> sample) {
    std::size_t run = 0;
    for (std::size_t i = 0; i < sample.size() && run < convincing_run; ++i) {
      if (std::ranges::count(passages_, sample[i], &SampledPassage::text) > 0) continue;
      const Verdict verdict = judge_.judge(trial(sample[i]));
      const bool goes_on = run > 0 && verdict.misreading == passages_.back().verdict.misreading;
      run = verdict.outcome != Outcome::garbled ? 0 : goes_on ? run + 1 : 1;
      passages_.push_back({std::move(sample[i]), verdict});
    }
    const auto is_correct = [](const SampledPassage& passage) { return passage.verdict.outcome == Outcome::correct; };
    Evidence protecting = evidence_;
    protecting.set_correct(std::ranges::count_if(passages_, is_correct), false);
    protection_ = protecting.protection();

    for (std::size_t round = 0; round < most_misreadings; ++round) {
      if (const std::optional<Misreading> favourite = most_voted()) examine(*favourite);
    }
    if (undone_.empty()) examine_all();
    std::size_t correct = 0;
    for (const SampledPassage& passage : passages_) {
      if (passage.is_explained || passage.verdict.outcome > Outcome::weak) continue;
      ++correct;
      languages_.count(passage.verdict.language);
    }
    evidence_.set_correct(correct, !undone_.empty());
    return std::move(undone_);
  }

 private:
  /// Each passage is judged as if it stood alone.
  [[nodiscard]] Trial trial(std::u32string_view text) const noexcept { return {text, none_, languages_}; }

  [[nodiscard]] bool is_sure(const Verdict& verdict) const noexcept {
    const int protection = verdict.misreading == space_.catalog().commonest() ? protection_ / 4 : protection_;
    return verdict.outcome == Outcome::garbled && verdict.surplus > protection;
  }

  [[nodiscard]] std::optional<Misreading> most_voted() const {
    std::optional<Misreading> favourite;
    int most = 0;
    for (const SampledPassage& passage : passages_) {
      int votes = 0;
      for (const SampledPassage& other : passages_) {
        if (other.is_explained || other.has_voted || !other.verdict.misreading) continue;
        if (other.verdict.misreading == passage.verdict.misreading) votes += static_cast<int>(other.verdict.outcome);
      }
      if (votes > most) favourite = passage.verdict.misreading;
      most = std::max(most, votes);
    }
    return favourite;
  }

  /// Whether `misreading` explains a passage, or at least nearly as well as the passage's own favourite does.
  std::optional<bool> agrees(const SampledPassage& passage, Misreading misreading) {
    const std::optional<int> gain = judge_.gain_of(trial(passage.text), misreading);
    return gain ? std::optional(*gain > 0 && (!is_sure(passage.verdict) || *gain > passage.verdict.gain / 2))
                : std::nullopt;
  }

  void examine(Misreading favourite) {
    std::vector<SampledPassage*> group;
    std::size_t sure = 0;
    for (SampledPassage& passage : passages_) {
      const bool has_voted_for_it = passage.verdict.misreading == favourite;
      if (passage.is_explained ||
          !(has_voted_for_it || (passage.verdict.misreading && agrees(passage, favourite) == true)))
        continue;
      passage.has_voted |= has_voted_for_it;
      group.push_back(&passage);
      sure += is_sure(passage.verdict) ? 1 : 0;
    }
    if (group.size() < 2) return;
    const auto is_its_own = [favourite](const SampledPassage* passage) {
      return passage->verdict.misreading == favourite;
    };
    const Catalog& catalog = space_.catalog();
    const bool has_no_twin = favourite == catalog.commonest()
                                 ? std::ranges::all_of(group, is_its_own)
                                 : favourite.written == catalog.utf8() && favourite.read >= catalog.single_byte_count();
    if (has_no_twin && sure >= 2) return establish(favourite, true);

    // Many misreadings are alike on the few characters of one passage, and only all passages together tell them apart.
    const auto text_of = [](const SampledPassage* passage) -> const std::u32string& { return passage->text; };
    const Verdict verdict = judge_together(group | std::views::transform(text_of), judge_, languages_);
    if (!verdict.misreading || verdict.surplus <= protection_ || verdict.objection == Verdict::Objection::misfit) {
      if (favourite == catalog.commonest() && sure >= 2) establish(favourite, true);
      return;
    }
    // More text gives any substitution more room to gain by chance.
    if (verdict.substitution_gain > nats(space_.weights().file_substitution)) {
      // The twin of a misreading that has proved itself was chosen for the very characters in which they differ.
      const KnownMisreading* leader = evidence_.leader();
      if (leader != nullptr && leader->count_differences(*verdict.misreading, catalog) <= 2) return;
      KnownMisreading& known = evidence_.entry(*verdict.misreading);
      known.is_refuted = !known.is_established;
      known.count = std::max(known.count, static_cast<double>(group.size()));
      for (SampledPassage* passage : group) passage->has_voted = true;
      return;
    }
    establish(*verdict.misreading, sure >= 2, verdict.repaired_language);
  }

  /// Short passages may each read well in some language as they stand, but not all in the same.
  void examine_all() {
    if (passages_.size() < 2) return;
    const Verdict verdict =
        judge_together(passages_ | std::views::transform(&SampledPassage::text), judge_, languages_);
    const KnownMisreading* known = verdict.misreading ? evidence_.find(*verdict.misreading) : nullptr;
    if (verdict.misreading && verdict.surplus > protection_ && verdict.objection <= Verdict::Objection::runner_up &&
        (known == nullptr || !known->is_refuted))
      establish(*verdict.misreading, false, verdict.repaired_language);
  }

  /// `language` is that of the passages together, when they are undone.
  void establish(Misreading misreading, bool has_sure_passages, model::Language language = odd_language) {
    const LanguageTally before = languages_;
    // UTF-8 has all languages side by side, and of very few passages one could set it for all.
    if (misreading.written == space_.catalog().utf8() || passages_.size() < 4) language = odd_language;
    for (std::size_t i = 0; i < std::min(passages_.size(), convincing_run); ++i) languages_.count(language);
    std::vector<SampledPassage*> agreeing, neutral;
    std::vector<std::u32string> undone;
    std::size_t others = 0;
    for (SampledPassage& passage : passages_) {
      if (passage.is_explained) continue;
      const std::optional<bool> agreement = agrees(passage, misreading);
      if (agreement == true) {
        agreeing.push_back(&passage);
        append_with_pieces(undone.emplace_back(), passage.text, 0, passage.text.size(), judge_.pieces());
      } else if (!agreement) {
        neutral.push_back(&passage);
      } else {
        ++others;
      }
    }
    const auto count = static_cast<double>(agreeing.size());
    if (count < 2 || (!has_sure_passages && count < agreeing_share * (count + static_cast<double>(others)))) {
      languages_ = before;
      return;
    }
    KnownMisreading& known = evidence_.entry(misreading);
    known.is_established = true;
    known.is_refuted = false;
    known.count = count;
    for (SampledPassage* passage : agreeing) {
      passage->is_explained = true;
      known.note_characters(passage->text);
      if (passage->verdict.outcome != Outcome::garbled) continue;
      languages_.count(passage->verdict.language);
      for (std::size_t bit = 0; bit < known.effect_counts.size(); ++bit)
        known.effect_counts[bit] += static_cast<float>(passage->verdict.effects >> bit & 1);
    }
    for (SampledPassage* passage : neutral) passage->is_explained = true;
    undone_.insert(undone_.end(), undone.begin(), undone.end());
  }

  Judge& judge_;
  const SearchSpace& space_;
  Evidence& evidence_;
  LanguageTally& languages_;
  const Evidence none_;
  int protection_ = 0;
  std::vector<SampledPassage> passages_;
  std::vector<std::u32string> undone_;
};

}  // namespace

bool survey(std::vector<std::u32string> sample, Judge& judge, const SearchSpace& space, std::span<Evidence> evidence,
            LanguageTally& languages) {
  std::vector<std::u32string> undone = Surveyor(judge, space, evidence[0], languages).run(std::move(sample));
  if (undone.empty()) return false;
  if (evidence.size() > 1) survey(std::move(undone), judge, space, evidence.subspan(1), languages);
  return true;
}

bool look_garbled_together(std::span<const std::u32string> sample, Judge& judge, const Evidence& evidence,
                           const LanguageTally& languages) {
  const Verdict verdict = judge_together(sample, judge, languages);
  return verdict.misreading && verdict.surplus > evidence.protection();
}

}  // namespace charsift::repair
