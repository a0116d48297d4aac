#include "text/repair/judge.hpp"

#include <algorithm>
#include <climits>

#include "base/utf8.hpp"
#include "text/repair/cost.hpp"
#include "text/repair/respell.hpp"

namespace charsift::repair {
namespace {

/// The most that other passages count in the choice between two misreadings, which may differ in one letter only.
constexpr int strongest_habit = nats(10);

/// What a byte above 7F costs if it means nothing. A legacy reading must do better than that, and not only better than
/// the garbled text: any bytes can be read in most of those encodings.
constexpr int noise_cost = nats(6.5);

bool is_cyrillic_capital(char32_t c) noexcept { return in_range(c, U'Ѐ', U'Я'); }

/// Whether it seldom makes a word on its own.
bool is_seldom_alone(char32_t c) noexcept {
  return c == U'¸' || c == U'¨' || in_range(c, 0x100, 0x2FF) || in_range(c, 0x460, 0x7FF);
}

/// Punctuation, currencies and the trade mark. Their three bytes are no accident in any misreading.
bool is_common_symbol(char32_t c) noexcept { return in_range(c, U'‐', U'™'); }

bool is_c1_control(char32_t c) noexcept { return in_range(c, 0x80, 0x9F); }

bool has_only_lone_letters(const Reading& reading) noexcept {
  return std::ranges::all_of(reading.words, [](const Word& word) { return word.end_piece == word.first_piece + 1; });
}

bool has_plain_word(std::u32string_view text) noexcept {
  return !std::ranges::search_n(text, 3, true, {}, [](char32_t c) { return in_range(c, 'a', 'z'); }).empty();
}

bool have_same_characters(const std::vector<Piece>& left, const std::vector<Piece>& right) noexcept {
  return std::ranges::equal(left, right, {}, &Piece::character, &Piece::character);
}

/// How much of a text a reading accounts for.
struct Cover {
  std::ptrdiff_t undone = 0, all;  // Characters beyond ASCII.
  bool has_latin_word = false;

  Cover(std::u32string_view text, const Reading& reading) noexcept : all(count(text)) {
    for (const Piece& piece : reading.pieces) {
      undone += count(text.substr(piece.begin, piece.end - piece.begin));
      has_latin_word |= piece.character < 0x180 && piece.begin > 0 && is_ascii_letter(text[piece.begin - 1]);
    }
  }
  [[nodiscard]] bool is_whole() const noexcept { return undone == all; }
  static std::ptrdiff_t count(std::u32string_view text) noexcept {
    return std::ranges::count_if(text, [](char32_t c) { return !is_ascii(c); });
  }
};

/// Whether one letter is all there is to undo, beside a dash. That dash and its space can be UTF-8 read as Mac Roman as
/// well, so that the line alone does not tell which misreading it met.
bool is_contested(std::u32string_view text, const Reading& reading) noexcept {
  return reading.pieces.size() == 1 && reading.pieces[0].character < 0x100 &&
         text.substr(0, reading.pieces[0].begin).find(U" – ") != text.npos;
}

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

Judge::Gain Judge::gain(std::u32string_view text, const Word& word, const Misreading& misreading) {
  repaired_.clear();
  int rarest = 0, all_rarities = 0;
  std::size_t at = word.begin;
  for (std::size_t i = word.first_piece; i < word.end_piece; ++i) {
    const Piece& piece = reading_.pieces[i];
    repaired_.append(text.substr(at, piece.begin - at)) += piece.character;
    at = piece.end;
    // The two Greek encodings differ in little but this letter, which windows-1253 shows as a pilcrow.
    const int rare =
        piece.character == U'¶' && misreading.family == Family::legacy ? nats(10) : rarity(piece.character);
    rarest = std::max(rarest, rare);
    all_rarities += rare;
  }
  repaired_.append(text.substr(at, word.end - at));
  // A whole word in a rare script is one surprise.
  const bool is_latin = std::ranges::any_of(repaired_, is_ascii_letter);

  const char32_t before = word.begin > 0 ? text[word.begin - 1] : ' ';
  const char32_t after = word.end < text.size() ? text[word.end] : ' ';
  // Controls would become punctuation anyway, so that is no merit of this repair.
  original_ = text.substr(word.begin, word.end - word.begin);
  std::ranges::transform(original_, original_.begin(), without_control);
  if (original_ != latest_.word || before != latest_.before || after != latest_.after) {
    latest_.word = original_;
    latest_.before = before;
    latest_.after = after;
    latest_.cost = word_cost(original_, before, after);
  }
  const int repaired =
      word_cost(repaired_, before, after, misreading.languages) + word.doubt + (is_latin ? all_rarities : rarest);
  Gain gain{latest_.cost - repaired, latest_.cost - repaired};
  const auto limit = [&gain](int most) { gain.proof = std::min(gain.proof, most); };
  const auto size = static_cast<int>(original_.size());
  if (word.needs_company) limit(1);
  if (misreading.family == Family::legacy) {
    limit(size * noise_cost + nats(6) - repaired);
    if (is_list_of_letters(original_)) limit(nats(2));
    if (std::ranges::all_of(original_, is_cyrillic_capital)) limit(size * nats(4) + nats(7) - repaired);
  } else if (word.end_piece == word.first_piece + 1 && !is_latin) {
    // Two symbols side by side, as in a formula or a face, are one sequence often enough.
    const Piece& piece = reading_.pieces[word.first_piece];
    const bool is_doubtful = &misreading == &misreadings[0]
                                 ? is_seldom_alone(piece.character) && !std::ranges::any_of(original_, is_c1_control)
                             : misreading.family == Family::utf8_as_single_byte ? !is_common_symbol(piece.character)
                                                                                : piece.character < 0x800;
    if (is_doubtful) limit(nats(misreading.threshold * 0.4));
  }
  return gain;
}

void Judge::weigh_words(std::u32string_view text, const Misreading& misreading) {
  gains_.clear();
  for (const Word& word : reading_.words) gains_.push_back(gain(text, word, misreading));
}

/// The best path through the words, each being garbled or correct, by Viterbi's algorithm. Returns its gain. The two
/// costs are those of a change from one state to the other.
int Judge::choose_words(std::u32string_view text, int within_row, int between_rows) {
  const auto switching_before = [&](std::size_t i) {
    if (between_rows >= within_row) return within_row;
    const std::size_t from = i > 0 ? reading_.words[i - 1].end : 0;
    const std::size_t to = i < reading_.words.size() ? reading_.words[i].begin : text.size();
    return text.substr(from, to - from).find(U"),(") != text.npos ? between_rows : within_row;
  };
  choices_.resize(gains_.size());
  int correct = 0, garbled = 0;  // The best gains of the paths that end so.
  for (std::size_t i = 0; i < gains_.size(); ++i) {
    const int switching = switching_before(i);
    const bool must_switch = reading_.words[i].after_correct;
    Choice& choice = choices_[i];
    choice.correct_after_garbled = garbled - switching > correct;
    const int to_correct = std::max(correct, garbled - switching);
    choice.garbled_after_garbled = must_switch ? choice.correct_after_garbled : garbled >= correct - switching;
    garbled = gains_[i].proof + (must_switch ? to_correct - switching : std::max(garbled, correct - switching));
    correct = to_correct;
  }
  if (reading_.ends_correct) garbled -= switching_before(gains_.size());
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
  int best = INT_MIN;
  bool is_utf8 = false, is_whole = false;
  for (std::size_t index = 0; index < misreading_count; ++index) {
    if ((suspects >> index & 1) == 0) continue;
    const Misreading& misreading = misreadings[index];
    // Bytes are hardly ever UTF-8 by accident.
    if (misreading.family == Family::legacy && is_utf8) break;
    if (misreading.family != Family::utf8_as_single_byte && is_whole) break;
    read(text, cut, misreading);
    if (reading_.words.empty()) continue;
    // Only another reading of all the text can beat one of all the text.
    if (is_whole && (!Cover(text, reading_).is_whole() || have_same_characters(reading_.pieces, chosen_))) continue;
    // The Italian "è" is the Russian "и".
    if (misreading.family == Family::legacy && has_only_lone_letters(reading_) && has_plain_word(text)) continue;
    weigh_words(text, misreading);

    const int threshold = nats(misreading.threshold) - leaning.discount[index];
    // Where nearly all is garbled, correct words among garbled ones are rare too.
    const int switching = nats(misreading.switching) + std::max(-threshold, 0);
    // But the rows of a dump's line have each their own past, and one of them needs no more proof than a line alone.
    const bool is_common = (leaning.assumed >> index & 1) != 0;
    int total = choose_words(text, switching, is_common ? nats(misreading.threshold / 2) : switching);
    if (total <= threshold && threshold < 0) {
      total = choose_words(text, nats(misreading.switching), nats(misreading.switching));
      if (total <= nats(misreading.threshold)) continue;
    }
    if (total <= threshold) continue;
    if (index == 0 && (leaning.assumed & 1) == 0 && is_contested(text, reading_)) continue;

    int merit = total - nats(misreading.threshold) + std::min(leaning.discount[index], strongest_habit);
    for (std::size_t i = 0; i < gains_.size(); ++i)
      merit += choices_[i].garbled ? gains_[i].plain - gains_[i].proof : 0;
    if (merit <= best) continue;
    best = merit;
    verdict = {index, total > nats(misreading.threshold)};
    chosen_.clear();
    for (std::size_t i = 0; i < gains_.size(); ++i) {
      if (!choices_[i].garbled) continue;
      const auto pieces = reading_.pieces.begin();
      chosen_.insert(chosen_.end(), pieces + reading_.words[i].first_piece, pieces + reading_.words[i].end_piece);
    }
    if (misreading.family == Family::legacy) continue;
    const Cover cover(text, reading_);
    is_utf8 = (cover.undone > 4 || cover.has_latin_word) && cover.undone * 10 >= cover.all * 9;
    is_whole = is_utf8 && cover.is_whole() && total > nats(20);
  }
  return verdict;
}

bool Judge::is_suspicious(std::u32string_view word, bool cut, Suspects suspects) {
  for (std::size_t index = 0; index < misreading_count; ++index) {
    if ((suspects >> index & 1) == 0) continue;
    const Misreading& misreading = misreadings[index];
    read(word, cut, misreading);
    for (const Word& part : reading_.words) {
      if (gain(word, part, misreading).proof > nats(misreading.threshold / 2)) return true;
    }
  }
  return false;
}

}  // namespace charsift::repair
