#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "text/restore/lexicon.hpp"
#include "text/restore/sites.hpp"

// Which languages the words around a site are in.
namespace charsift::restore {

/// The two likeliest languages; the rest of the chance goes to all of them, by their shares of all text. The chances
/// are rounded, so that few mixes differ.
struct LanguageMix {
  std::array<std::uint8_t, 2> languages{};
  std::array<float, 2> chances{};
  bool is_of_names = false;  ///< No word near it starts with a small letter.

  [[nodiscard]] float rest() const noexcept { return 1 - chances[0] - chances[1]; }
  [[nodiscard]] std::uint64_t key() const noexcept;
};

/// A line, or a part of a long one, that has sites.
struct Stretch {
  std::size_t begin, end;
  std::span<const Site> sites;
};

[[nodiscard]] std::vector<Stretch> stretches_of(const Passage& passage, std::span<const Site> sites);

/// Judges each stretch by its own words, by the stretches before it, and by the file as a whole.
class LanguageFinder {
 public:
  explicit LanguageFinder(const Lexicon& lexicon);

  void survey(const Passage& passage, std::span<const Stretch> stretches);
  /// For a site of the stretch with that number.
  [[nodiscard]] LanguageMix mix(const Passage& passage, std::size_t stretch, const Site& site) const;

 private:
  static constexpr std::size_t kept = 6;
  using Scores = std::array<float, most_languages>;

  /// The likeliest languages of a stretch.
  struct Vote {
    std::array<std::uint8_t, kept> languages{};
    std::array<float, kept> gains{};   // How much better its words fit each than a language that has none of them.
    std::array<float, kept> priors{};  // Before its own words are seen.
    std::size_t words = 0;
    bool has_small_word = false;
    LanguageMix mix;

    [[nodiscard]] std::array<float, kept> chances() const noexcept;
    [[nodiscard]] LanguageMix make_mix(std::uint8_t usual, float usual_share) const noexcept;
  };

  void add_gains(std::u32string_view word, Scores& gains) const;
  [[nodiscard]] Vote vote(std::u32string_view text, char32_t site_mark) const;
  void estimate_shares();

  const Lexicon& lexicon_;
  std::array<float, rank_count> gain_by_rank_{};
  std::vector<Vote> votes_;
  Scores shares_{}, log_shares_{};  // In this file.
  Scores earlier_counts_{};         // Of stretches in earlier passages, which fade.
  Scores recent_{};
  std::uint8_t usual_ = 0;  // The language with the largest share.
};

}  // namespace charsift::restore
