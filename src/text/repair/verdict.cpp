// Whether the best reading that the judge has found is clearly right.

#include <algorithm>

#include "base/hex.hpp"
#include "text/detect/languages.hpp"
#include "text/repair/judge.hpp"
#include "text/repair/plausibility.hpp"
#include "text/repair/substitution.hpp"

namespace charsift::repair {
namespace {

using Outcome = Verdict::Outcome;
using Objection = Verdict::Objection;

/// A misreading that misses its hurdle by less is worth a warning.
constexpr int warning_reach = nats(3);
constexpr std::size_t deepest_look = 3;

/// Whether a character stands by itself in a text that gives its number in hexadecimal, as a table of characters does.
bool is_shown_with_its_code(std::u32string_view text, const Piece& piece) noexcept {
  if (piece.end != piece.begin + 1 || is_letter(character_before(text, piece.begin)) ||
      is_letter(character_at(text, piece.end)))
    return false;
  for (std::size_t at = 0; (at = text.find_first_of(U"xXu+", at)) != text.npos;) {
    std::uint32_t number = 0;
    for (++at; at < text.size() && is_ascii(text[at]) && is_hex_digit(static_cast<char>(text[at])) && number <= 0xFFFF;
         ++at)
      number = number * 16 + hex_value(static_cast<char>(text[at]));
    if (number == text[piece.begin]) return true;
  }
  return false;
}

}  // namespace

/// Whether all that the winner undoes is leads that stand alone, as letters do in a list of them. One that gives a word
/// before another word is more than that.
bool Judge::is_only_lone_leads() const noexcept {
  return std::ranges::all_of(pieces_, [text = garbled_.text](const Piece& piece) {
    const char32_t before = character_before(text, piece.begin),
                   next = piece.begin + 1 < text.size() ? text[piece.begin + 1] : '\n';
    return (piece.effects & (effect::plain_space | effect::collapsed_space)) != 0 && is_ascii(next) &&
           !is_letter(before) && (next != ' ' || (!is_letter(piece.character) && before == ' '));
  });
}

/// The same for a table of characters. An East Asian one is two letters in some other encoding, or one in UTF-8, and
/// those of a code page are the letters of some alphabet. But no text has only such words.
bool Judge::is_only_lone_characters() const noexcept {
  const bool is_utf8 = best_.misreading.written == catalog_.utf8();
  const bool is_wide = catalog_[best_.misreading.read].family == Family::double_byte;
  return std::ranges::all_of(pieces_, [&, text = garbled_.text](const Piece& piece) {
    if (piece.begin == piece.end) return is_wide && !is_utf8;
    const char32_t before = character_before(text, piece.begin), after = character_at(text, piece.end);
    if (is_letter(before) || is_letter(after)) return false;
    if (is_wide) return is_utf8 ? in_range(piece.character, 0x370, 0x7FF) : piece.end == piece.begin + 1;
    return piece.end == piece.begin + 1 && is_ascii(before) && is_ascii(after) &&
           in_range(piece.character, 0x370, 0x1FFF);
  });
}

Verdict Judge::decide() {
  Verdict verdict{.language = scorer_.language()};
  // No text is written with these, so something has happened to it.
  if (std::ranges::any_of(garbled_.text, is_c1_control)) verdict.outcome = Outcome::doubtful;
  if (best_.total == INT32_MAX) return verdict;
  take_pieces(best_.scored);
  // To find that bytes were dropped, and not which, is no repair.
  const auto is_unrestored = [](const Piece& piece) {
    return piece.is_lost && (piece.effects & effect::dropped_byte) != 0;
  };
  const auto is_shown = [this](const Piece& piece) { return is_shown_with_its_code(garbled_.text, piece); };
  if (!space_.is_named() && std::ranges::all_of(pieces_, is_shown)) return verdict;
  if (best_.known == nullptr &&
      (std::ranges::all_of(pieces_, is_unrestored) || is_only_lone_leads() || is_only_lone_characters()))
    return verdict;

  verdict.gain = scorer_.cost() - best_.scored.cost + best_.scored.encoding_cost;
  verdict.surplus = scorer_.cost() - best_.total - hurdle_for_few_characters();
  // Where all else is garbled, even a passage that reads better as it stands may be.
  const bool is_exception = best_.known != nullptr && !is_everyday(best_.misreading) &&
                            trial_->evidence.is_pervasive(*best_.known) && verdict.surplus > -2 * warning_reach;
  if (verdict.gain <= nats(2) && verdict.surplus <= 0 && !is_exception) return verdict;
  verdict.misreading = best_.misreading;
  verdict.repaired_language = best_.scored.language;
  verdict.effects = best_.scored.effects;
  const bool is_near = is_exception || (verdict.surplus > -warning_reach && verdict.gain > warning_reach);
  verdict.outcome = std::max(verdict.outcome, is_near ? Outcome::doubtful : Outcome::weak);

  int runner_up_total = INT32_MAX;
  for (const Rival& rival : rivals_) {
    if (rival.hash == best_.scored.hash || rival.total >= runner_up_total) continue;
    runner_up_total = rival.total;
    verdict.runner_up = rival.misreading;
  }
  // Unless another misreading reads better than the text as it stands, that is the runner-up.
  if (runner_up_total > scorer_.cost() + warning_reach) verdict.runner_up.reset();
  if (verdict.surplus <= 0) return verdict;
  verdict.outcome = Outcome::doubtful;
  verdict.objection = object(verdict);
  if (verdict.objection != Objection::none && best_.misreading.written == catalog_.utf8() && is_garbled_beneath())
    verdict.objection = Objection::none;
  if (verdict.objection == Objection::none && best_.known == nullptr &&
      runner_up_total < best_.total + nats(weights_.lead)) {
    verdict.objection = Objection::runner_up;
  }
  if (verdict.objection != Objection::none) return verdict;
  verdict.outcome = Outcome::garbled;
  verdict.language = best_.scored.language;
  return verdict;
}

/// For a legacy misreading: whether the passage may be a correct one in another language than the garbled ones around
/// it, such as `Ragù` among Polish rows.
bool Judge::may_be_correct_row(const Fit& fit, int gain) const noexcept {
  if (best_.known == nullptr || fit.ordinary_words < fit.changed_words || trial_->evidence.is_pervasive(*best_.known))
    return false;
  const LanguageTally::Entry& usual = trial_->languages.entries()[0];
  return gain < nats(weights_.row_gain) &&
         (gain < 0 || (usual.count > 0 && !is_spelled_as_usual(result_, usual.language)));
}

/// Weighs the winner against damage that the search does not know.
Objection Judge::object(Verdict& verdict) {
  if (best_.known != nullptr && best_.known->is_named) return Objection::none;
  for (const Rival& rival : rivals_) {
    const KnownMisreading* known = trial_->evidence.find(rival.misreading);
    if (known != nullptr && known->is_refuted && rival.hash == best_.scored.hash && !is_everyday(best_.misreading))
      return Objection::substitution;
  }
  const bool is_utf8 = best_.misreading.written == catalog_.utf8();
  const auto is_unassigned = [](const Piece& piece) { return in_range(piece.character, 0x40000, 0xDFFFF); };
  if (std::ranges::any_of(pieces_, is_unassigned)) return Objection::misfit;
  // Controls that give punctuation in its usual places, or a letter that is common in some language, need no more
  // proof, whatever the words around them are.
  const auto is_in_place = [this](const Piece& piece) {
    if (!is_letter(piece.character)) return is_usual_punctuation(result_, piece.begin);
    const bool starts_word = !is_letter(character_before(result_, piece.begin));
    return lowest_cost(piece.character) < nats(12) &&
           (starts_word ? is_letter(character_at(result_, piece.end)) : kind(piece.character) == Kind::small);
  };
  if (!is_utf8 && is_everyday(best_.misreading) && std::ranges::all_of(pieces_, is_in_place) &&
      std::ranges::none_of(result_, is_c1_control)) {
    return Objection::none;
  }
  // With these, much that is not UTF-8 can be made to fit.
  constexpr Effects loose_effects = effect::changed_case | effect::dropped_byte | effect::compatibility;
  const bool is_exact = (best_.scored.effects & loose_effects) == 0;
  const bool is_commonest = best_.misreading == catalog_.commonest() && is_exact;
  // What the file has shown needs less proof from each line.
  const double leniency = best_.known == nullptr ? 1 : trial_->evidence.is_dominant(*best_.known) ? 4 : 2;
  const Fit fit = scorer_.measure_fit(best_.scored);
  const bool has_ideographs =
      best_.scored.language < model::language_count && model::letters_of(best_.scored.language).empty();
  const double ratio =
      has_ideographs && !is_utf8 && best_.known == nullptr ? weights_.ideograph_fit_ratio : weights_.fit_ratio;
  const bool is_usual = is_spelled_as_usual(result_, best_.scored.language);
  double allowed = ratio * fit.usual_cost + leniency * nats(weights_.fit_slack);
  if (is_utf8) {
    // Each trail byte in its place is unlikely by chance, though less so where a character holds two bytes.
    const bool has_long_sequences =
        std::ranges::any_of(pieces_, [](const Piece& piece) { return piece.character >= 0x800; });
    const double proof = catalog_[best_.misreading.read].family == Family::single_byte ? (is_exact ? 1 : 0.25)
                         : has_long_sequences                                          ? 0.25
                                                                                       : 0;
    allowed += proof * static_cast<double>(fit.trail_bytes) * nats(weights_.fit_slack_per_trail);
    // Garbled words that are left over show that the encoding that was read is only similar to this one.
    const bool is_beyond_question = is_commonest || leniency > 2;
    if (fit.broken_words > (is_beyond_question ? fit.trail_bytes : fit.trail_bytes / 32)) return Objection::misfit;
    if (best_.misreading != catalog_.commonest() && has_sequence_left()) return Objection::misfit;
    if (is_commonest) return Objection::none;
  } else {
    // Any bytes fit some legacy encoding, so to explain only a part of a line, the rest must be plainly correct.
    if (fit.odd_kept_words + fit.spoiled_words > 0 && leniency <= 2) return Objection::misfit;
    if (may_be_correct_row(fit, verdict.gain)) return Objection::misfit;
    allowed += weights_.fit_ratio * fit.kept_usual_cost - fit.kept_cost;
    // It is unlikely by chance that all bytes land on the few accented letters of one language.
    if (is_usual && model::is_in_latin_script(best_.scored.language)) {
      allowed += static_cast<double>(fit.trail_bytes) * nats(weights_.fit_slack_per_letter);
    }
  }
  if (fit.cost > allowed) return Objection::misfit;

  // More text gives a substitution more room to gain by chance.
  const int most = nats(leniency * (is_utf8 ? weights_.utf8_substitution : weights_.substitution)) +
                   std::min(fit.usual_cost / 32, nats(8)) + (is_usual ? nats(weights_.usual_substitution) : 0);
  if (trial_->is_hurried) return Objection::none;
  std::u32string given;
  for (const Piece& piece : pieces_) given += piece.character;
  verdict.substitution_gain =
      substitution_gain(result_, is_utf8 ? given : result_, best_.scored.language, most, weights_, scorer_.work);
  return verdict.substitution_gain > most ? Objection::substitution : Objection::none;
}

/// Whether the winner leaves a word with a lead and a character that is neither its trail nor a usual neighbour. That
/// is where the encoding that was read differs from this one.
bool Judge::has_sequence_left() const noexcept {
  const CodecId read = best_.misreading.read;
  if (read >= catalog_.single_byte_count() || best_.scored.effects != 0) return false;
  const std::u32string_view text = garbled_.text;
  auto piece = pieces_.begin();
  for (std::size_t at = 0; at + 1 + (garbled_.is_cut ? 4 : 0) < text.size(); ++at) {
    if (piece != pieces_.end() && piece->begin == at) {
      at = std::max<std::size_t>(piece++->end, at + 1) - 1;
    } else if (!is_ascii(text[at]) && !is_ascii(text[at + 1]) &&
               !is_spelled_as_usual(text.substr(at, 2), best_.scored.language) &&
               std::ranges::any_of(pieces_, [&](const Piece& other) { return text[other.begin] == text[at]; })) {
      return true;
    }
  }
  return false;
}

/// Whether the winner's text is poor only because an earlier misreading has garbled it, which can be undone too.
bool Judge::is_garbled_beneath() {
  if (depth_ == deepest_look || trial_->is_hurried || scorer_.measure_fit(best_.scored).kept_words > 0) return false;
  const Evidence none;
  return inner()
             .judge({.text = result_,
                     .evidence = none,
                     .languages = trial_->languages,
                     .is_cut = trial_->is_cut,
                     .outer = best_.misreading})
             .outcome == Outcome::garbled;
}

}  // namespace charsift::repair
