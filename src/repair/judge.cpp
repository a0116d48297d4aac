#include "repair/judge.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "repair/cost.hpp"

namespace charsift::repair {
namespace {

/// A gain that no correct text reaches by accident.
constexpr int overwhelming = nats(40);

/// What a byte above 7F costs if it means nothing. A legacy reading must do better than that, and not only better than
/// the garbled text: any bytes can be read in most of those encodings.
constexpr int noise_cost = nats(6.5);

}  // namespace

void Judge::read(std::u32string_view text, bool cut, const Misreading& misreading) {
  reading_.clear();
  switch (misreading.family) {
    case Family::utf8_as_single_byte:
      return undo_utf8_as_single_byte(text, misreading, reading_);
    case Family::utf8_as_double_byte:
      return undo_utf8_as_double_byte(text, cut, misreading, reading_);
    case Family::legacy:
      return undo_legacy(text, cut, misreading, reading_);
  }
}

int Judge::gain(std::u32string_view text, const Word& word, const Misreading& misreading) {
  repaired_.clear();
  int rarest = 0, all_rarities = 0;
  std::size_t at = word.begin;
  for (std::size_t i = word.first_piece; i < word.end_piece; ++i) {
    const Piece& piece = reading_.pieces[i];
    repaired_.append(text.substr(at, piece.begin - at)) += piece.character;
    at = piece.end;
    const int rare = rarity(piece.character);
    rarest = std::max(rarest, rare);
    all_rarities += rare;
  }
  repaired_.append(text.substr(at, word.end - at));
  // A whole word in a rare script is one surprise.
  const bool is_latin = std::ranges::any_of(repaired_, is_ascii_letter);

  const char32_t before = word.begin > 0 ? text[word.begin - 1] : ' ';
  const char32_t after = word.end < text.size() ? text[word.end] : ' ';
  const std::u32string_view original = text.substr(word.begin, word.end - word.begin);
  int as_it_is = word_cost(original, before, after);
  if (misreading.family == Family::legacy) {
    as_it_is = std::min(as_it_is, static_cast<int>(original.size()) * noise_cost + nats(8));
  }
  return as_it_is - word_cost(repaired_, before, after, misreading.languages) - word.doubt -
         (is_latin ? all_rarities : rarest);
}

void Judge::weigh_words(std::u32string_view text, const Misreading& misreading) {
  gains_.clear();
  for (const Word& word : reading_.words) gains_.push_back(gain(text, word, misreading));
}

/// The best path through the words, each being garbled or correct, by Viterbi's algorithm. Returns its gain.
int Judge::choose_words(int switching) {
  choices_.resize(gains_.size());
  int correct = 0, garbled = 0;  // The best gains of the paths that end so.
  for (std::size_t i = 0; i < gains_.size(); ++i) {
    const bool must_switch = reading_.words[i].after_correct;
    Choice& choice = choices_[i];
    choice.correct_after_garbled = garbled - switching > correct;
    const int to_correct = std::max(correct, garbled - switching);
    choice.garbled_after_garbled = must_switch ? choice.correct_after_garbled : garbled >= correct - switching;
    garbled = gains_[i] + (must_switch ? to_correct - switching : std::max(garbled, correct - switching));
    correct = to_correct;
  }
  if (reading_.ends_correct) garbled -= switching;
  // No repair at all is not a path here: the threshold, which may be negative, decides that.
  bool is_garbled = garbled > correct || correct == 0;
  const int total = is_garbled ? garbled : correct;
  for (std::size_t i = gains_.size(); i-- > 0;) {
    choices_[i].garbled = is_garbled;
    is_garbled = is_garbled ? choices_[i].garbled_after_garbled : choices_[i].correct_after_garbled;
  }
  return total;
}

std::optional<Verdict> Judge::decide(std::u32string_view text, bool cut, Suspects suspects, const Leaning& leaning) {
  std::optional<Verdict> verdict;
  int best = 0;
  for (std::size_t index = 0; index < misreading_count; ++index) {
    if ((suspects >> index & 1) == 0) continue;
    const Misreading& misreading = misreadings[index];
    // Bytes are hardly ever UTF-8 by accident.
    if (misreading.family == Family::legacy && verdict && misreadings[verdict->misreading].family != Family::legacy &&
        best > overwhelming / 4) {
      break;
    }
    read(text, cut, misreading);
    if (reading_.words.empty()) continue;
    weigh_words(text, misreading);

    const int threshold = nats(misreading.threshold) - leaning.discount[index];
    // Where nearly all is garbled, correct words among garbled ones are rare too.
    int total = choose_words(nats(misreading.switching) + std::max(-threshold, 0));
    if (total <= threshold && threshold < 0) {
      total = choose_words(nats(misreading.switching));
      if (total <= nats(misreading.threshold)) continue;
    }
    if (total - threshold <= best) continue;
    best = total - threshold;
    verdict = {index, total > nats(misreading.threshold)};
    chosen_.clear();
    for (std::size_t i = 0; i < gains_.size(); ++i) {
      if (!choices_[i].garbled) continue;
      const auto pieces = reading_.pieces.begin();
      chosen_.insert(chosen_.end(), pieces + reading_.words[i].first_piece, pieces + reading_.words[i].end_piece);
    }
  }
  return verdict;
}

bool Judge::is_suspicious(std::u32string_view word, bool cut, Suspects suspects) {
  for (std::size_t index = 0; index < misreading_count; ++index) {
    if ((suspects >> index & 1) == 0) continue;
    const Misreading& misreading = misreadings[index];
    read(word, cut, misreading);
    for (const Word& part : reading_.words) {
      if (gain(word, part, misreading) > nats(misreading.threshold / 2)) return true;
    }
  }
  return false;
}

}  // namespace charsift::repair
