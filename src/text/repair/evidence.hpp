#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "text/repair/catalog.hpp"
#include "text/repair/story.hpp"
#include "text/repair/words.hpp"

// What the passages of a file say about each other.
namespace charsift::repair {

/// A misreading that the file has shown.
struct KnownMisreading {
  Misreading misreading;
  double count = 0;             ///< Of recent passages that it garbled.
  bool is_established = false;  ///< It is more than one passage's accident, and settles weak ones.
  bool is_refuted = false;      ///< Its passages together show that it is only similar to what happened.
  bool is_named = false;        ///< By the user.
  std::array<float, 8> effect_counts{};
  std::u32string characters;  ///< Some of the garbled characters that it has explained.

  /// Those that came with it so often that they are no surprise.
  [[nodiscard]] Effects usual_effects() const noexcept;
  /// Those that can be undone without a judgement, because many passages have shown them and no rival of theirs.
  [[nodiscard]] Effects certain_effects() const noexcept;
  void note_characters(std::u32string_view garbled);
  /// Whether `other` does the same to `characters`, so that the file speaks for both alike.
  [[nodiscard]] bool is_twin(Misreading other, const Catalog& catalog) const noexcept {
    return count_differences(other, catalog) == 0;
  }
  /// To how many of them `other` does something else; `npos` if the two cannot be compared.
  [[nodiscard]] std::size_t count_differences(Misreading other, const Catalog& catalog) const noexcept;
};

/// For one depth of damage: the outermost misreading, or the one beneath it, and so on.
class Evidence {
 public:
  [[nodiscard]] std::span<const KnownMisreading> known() const noexcept { return known_; }
  [[nodiscard]] const KnownMisreading* find(Misreading misreading) const noexcept;
  /// The established misreading with most passages, unless it has become rare.
  [[nodiscard]] const KnownMisreading* leader() const noexcept;
  /// Whether nearly all recent passages had it.
  [[nodiscard]] bool is_dominant(const KnownMisreading& known) const noexcept;
  /// The same, and they were many.
  [[nodiscard]] bool is_pervasive(const KnownMisreading& known) const noexcept {
    return known.count >= 16 && is_dominant(known);
  }
  /// Whether most recent passages did not.
  [[nodiscard]] bool is_rare(const KnownMisreading& known) const noexcept { return 4 * known.count < recent(); }

  /// By how much a passage must read better for an established misreading to be undone. It may be negative.
  [[nodiscard]] int hurdle(const KnownMisreading& known, const Catalog& catalog) const noexcept;
  /// What the correct passages add to the hurdle of any other.
  [[nodiscard]] int protection() const noexcept;
  /// Whether so many passages were correct that a new word needs only a glance.
  [[nodiscard]] bool is_trusted() const noexcept { return all_correct_ >= 8; }

  void count_correct() noexcept;
  /// `garbled` may be left empty if it holds no new character.
  void count_garbled(Misreading misreading, Effects effects, std::u32string_view garbled, const Catalog& catalog);

  /// Takes the counts from a sample of the passages nearby.
  void set_correct(std::size_t count, bool replaces_recent) noexcept;
  KnownMisreading& entry(Misreading misreading);

 private:
  [[nodiscard]] double recent() const noexcept;
  void forget() noexcept;

  std::vector<KnownMisreading> known_;
  double recent_correct_ = 0, all_correct_ = 0, all_garbled_ = 0;
};

/// The languages of the recent passages.
class LanguageTally {
 public:
  void count(model::Language language) noexcept;
  /// What each language costs before a passage is read.
  void fill_priors(LineCosts& priors, const Weights& weights) const noexcept;

  struct Entry {
    model::Language language = 0;
    double count = 0;
  };
  /// The most frequent first. Unused places have a count of 0.
  [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }

 private:
  std::array<Entry, 4> entries_{};
  double total_ = 0;
};

}  // namespace charsift::repair
