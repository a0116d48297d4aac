#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "text/restore/guess.hpp"
#include "text/restore/neighbours.hpp"
#include "text/restore/speller.hpp"

// Weighs the ways to read a site as words and symbols: "�t�" can be "été", "“t”" or "à’t…".
namespace charsift::restore {

/// What the rest of the text says about a site. Each cost is that of one assumption about what was lost there.
struct Circumstances {
  LanguageMix mix;
  Cost of_damage = 0;                    ///< A question mark stands for another character.
  Cost of_characters = 0, of_bytes = 0;  ///< A mark stands for a character, or for a byte.
  Cost of_shared_mark = impossible;      ///< A mark stands for two letters.
  Cost of_latin1 = 0;                    ///< The lost character is in Latin-1.
  Cost of_surviving = 0;                 ///< The lost character is in `surviving`.
  const std::bitset<256>* surviving{};   ///< The small letters of Latin-1 that are intact on damaged lines.
  float capitals_at_start = 0.5F;        ///< The share of the lines or fields like this one that start with a capital.
  Cost of_symbol = 0;                    ///< The lost character is no letter.
  char32_t open_quote = 0;
  bool may_close_quote = true;  ///< A later mark or quote on the line can close one that opens here.
};

/// The symbols that can follow each token in one language, with their costs, the likeliest first.
class SymbolOrder {
 public:
  SymbolOrder(const Lexicon& lexicon, const Language& language);

  [[nodiscard]] std::span<const std::pair<Cost, Token>> after(SpacedToken last, bool follows_space);
  /// The least that a symbol between two words costs.
  [[nodiscard]] Cost least_joint() const noexcept { return least_joint_; }

 private:
  const Lexicon* lexicon_;
  const Language* language_;
  std::vector<std::vector<std::pair<Cost, Token>>> rows_;
  Cost least_joint_ = impossible;
};

struct Verdict {
  bool leaves_some = false;  ///< Something was likely lost, and is not guessed.
  char32_t open_quote = 0;   ///< Behind the site, by its likeliest reading.
};

class SiteReader {
 public:
  SiteReader(const Lexicon& lexicon, const FileWords& file_words);

  void read(const Passage& passage, const Site& site, const Circumstances& circumstances);

  /// The logarithm of the odds that something known was lost, rather than that each question mark is one.
  [[nodiscard]] Cost odds_of_damage() const noexcept;
  /// Appends the words and symbols that are likely enough.
  Verdict guess(bool lists_alternatives, std::vector<Guess>& guesses) const;

 private:
  static constexpr std::size_t most_symbols = 4;
  enum class Case : std::uint8_t { small, title, upper };

  /// A word or a symbol. Indexes count from the start of the site.
  struct Part {
    std::uint8_t begin, end;
    Token token;
    Case letter_case;
    std::uint32_t spelling;
    std::uint64_t identity;  // Equal for equal text.

    [[nodiscard]] bool is_word() const noexcept { return token == small_token || token == capital_token; }
  };
  struct Reading {
    std::array<Part, 2 * most_symbols + 1> parts;
    std::size_t size = 0;
    Cost cost = 0;
    float chance = 0;
    bool has_loss = false;
  };
  struct CaseChoice {
    Case letter_case;
    Cost cost;
  };

  void extend(std::size_t at, SpacedToken last, Cost cost, std::size_t symbols);
  void try_word(std::size_t at, std::size_t end, SpacedToken last, Cost cost, std::size_t symbols);
  void try_symbols(std::size_t at, SpacedToken last, Cost cost, std::size_t symbols);
  void add_part(const Part& part, bool is_lost, SpacedToken spaced, Cost cost, std::size_t symbols);
  [[nodiscard]] Cost step_cost(SpacedToken last, SpacedToken next) const noexcept;
  [[nodiscard]] Cost least_cost_from(std::size_t at) const noexcept;
  [[nodiscard]] Cost cost_of_losing(char32_t c, std::size_t at) const noexcept;
  [[nodiscard]] Cost cost_of_lost_letters(const Part& part) const;
  [[nodiscard]] bool is_before_letter(std::size_t at) const noexcept { return at < letters_end_; }
  [[nodiscard]] Cost quote_cost(char32_t symbol, std::size_t at) const noexcept;
  [[nodiscard]] std::array<CaseChoice, 2> case_choices(std::size_t at, std::size_t end);
  const Neighbours& neighbours();
  void weigh();

  [[nodiscard]] bool has_mark(const Part& part) const noexcept;
  [[nodiscard]] bool is_unknown(const Part& part) const noexcept;
  [[nodiscard]] std::u32string text_of(const Part& part) const;
  [[nodiscard]] float chance_of(const Part& part) const noexcept;
  [[nodiscard]] std::vector<Choice> alternatives_to(const Part& part) const;

  const Lexicon& lexicon_;
  Speller speller_;
  Token first_symbol_, question_token_;
  std::vector<std::optional<SymbolOrder>> symbol_orders_;  // By language.

  const Passage* passage_ = nullptr;
  Site site_{};
  const Circumstances* circumstances_ = nullptr;
  const Language* language_ = nullptr;
  SymbolOrder* symbols_ = nullptr;
  std::optional<Neighbours> neighbours_;
  std::u32string pattern_;
  std::size_t letters_end_ = 0;  // Only marks follow.
  std::size_t first_end_ = 0;    // No word ends earlier.
  SpacedToken after_;
  bool follows_space_ = false, ends_field_ = false, has_remnant_ = false;
  Loss loss_ = Loss::character;
  Cost cost_of_loss_ = 0, limit_ = 0;
  bool takes_plain_reading_ = false;  // The one without a loss is the same for each kind of loss, and counts once.
  std::size_t steps_left_ = 0;
  Reading current_;
  std::vector<Reading> readings_;
};

/// What a quote or "¿" can be closed by; empty for any other character.
[[nodiscard]] std::u32string_view closers_of(char32_t opener) noexcept;

/// The character that starts the line or field that starts at `index`; 0 if none does.
[[nodiscard]] char32_t field_opener(const Passage& passage, std::size_t index) noexcept;

}  // namespace charsift::restore
