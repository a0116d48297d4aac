#include "text/repair/plausibility.hpp"

#include <algorithm>
#include <span>

#include "text/detect/languages.hpp"
#include "text/repair/sequence.hpp"

// The limits here only decide how soon the search is called, and never that something is repaired.
namespace charsift::repair {
namespace {

/// As much as quotes, dashes, degrees and currencies cost at most.
constexpr int common_sign_cost = nats(8.5);

std::size_t count_letters(std::u32string_view text, std::size_t at, std::ptrdiff_t direction) noexcept {
  std::size_t count = 0;
  while (count < 3 && (at += direction) < text.size() && kind(text[at]) < Kind::ideograph) ++count;
  return count;
}

bool is_usual_sign(std::u32string_view text, std::size_t at, model::Language language) noexcept {
  const char32_t c = text[at];
  // Persian and the scripts of India have these inside their words.
  if ((c == U'\u200C' || c == U'\u200D') && is_alphabet_letter(character_before(text, at))) return true;
  // An alphabet's own hyphen, as Hebrew's, joins its short words to numbers and names.
  if (kind(c) == Kind::joiner && c >> 7 == character_before(text, at) >> 7 && is_alphabet_letter(text[at - 1]))
    return true;
  if (lowest_cost(c) > common_sign_cost && model::character_costs(c).by_language[language] > common_sign_cost)
    return false;
  const std::size_t before = count_letters(text, at, -1), after = count_letters(text, at, 1);
  switch (kind(c)) {
    case Kind::apostrophe:
      return before > 0 || (after > 0 && kind(character_before(text, at)) == Kind::digit);
    case Kind::joiner:  // A dash has whole words on both sides, or spaces.
      return c == U'\u00A0' || before + after == 0 || before + after == 6;
    case Kind::opening:  // Some languages close their quotations with these, but none with a low one.
      return before == 0 || (after == 0 && c != U'‚' && c != U'„');
    case Kind::closing:  // Some languages open their quotations with these.
      return before + after == 0 ? c != U'…' || character_before(text, at) != ' '
                                 : after == 0 || (before == 0 && c != U'…');
    case Kind::suffix:
      return after == 0 || (c == U'°' && before == 0);
    case Kind::wide:
    case Kind::numeral:
      return true;
    default:
      return before + after == 0 && kind(c) != Kind::invalid &&
             (kind(c) == Kind::currency || kind(character_before(text, at)) != Kind::digit);
  }
}

bool has_letter(std::u16string_view letters, char32_t c) noexcept {
  // An alphabet is so short that vector code looks at all of it sooner than a binary search guesses its way through.
  const auto small = static_cast<char16_t>(model::to_small(c));
  char16_t found = 0;
  for (const char16_t letter : letters) found |= letter == small ? 0xFFFF : 0;
  return c <= 0xFFFF && found != 0;
}

bool is_letter_in_place(std::u32string_view text, std::size_t at) noexcept {
  const char32_t c = text[at], before = character_before(text, at), after = character_at(text, at + 1);
  if ((is_ascii_letter(before) || is_ascii_letter(after)) && model::script_of(c) != model::Script::latin) return false;
  if (kind(c) == Kind::capital)
    return kind(before) != Kind::small && (kind(before) != Kind::capital || kind(after) != Kind::small);
  if (kind(c) != Kind::small) return true;
  return kind(after) != Kind::capital &&
         (at < 2 || kind(before) != Kind::capital || kind(text[at - 2]) != Kind::capital);
}

/// Calls `visit(at)` for each character that is not spelled as usual, while that returns true. Returns false if it did
/// not, or if the text as a whole is unusual.
template <typename Visit>
bool visit_unusual(std::u32string_view text, model::Language language, Visit visit) {
  // The loose model of names has the letters of all Western languages, and so would vouch for their mojibake.
  if (language >= model::language_count || model::language_tags[language][0] == 0) return false;
  const std::u16string_view letters = model::letters_of(language);
  std::size_t ideographs = 0, rare = 0, glued = 0;
  // Spares most letters the search among the language's own: each is kept at the place that its low bits give.
  std::array<char16_t, 128> own{};
  // The same for those that are in place between any two of them: the space, the comma, the full stop, and the small
  // letters beyond Latin.
  std::array<char16_t, 128> easy{};
  for (const char16_t c : {u' ', u',', u'.'}) easy[c] = c;
  const auto is_easy = [&easy](char32_t c) { return easy[c % easy.size()] == c; };
  const bool has_easy_letters = !model::is_in_latin_script(language) && !letters.empty();
  const auto next_to_check = [&](std::size_t at) {
    if (!has_easy_letters)
      return static_cast<std::size_t>(std::find_if_not(text.begin() + at, text.end(), is_ascii) - text.begin());
    for (; at < text.size(); ++at) {
      if (is_easy(character_before(text, at)) && is_easy(text[at])) {
        while (at + 1 < text.size() && is_easy(text[at + 1])) ++at;
      }
      if (!is_ascii(text[at])) break;
    }
    return at;
  };
  for (std::size_t at = 0; (at = next_to_check(at)) < text.size(); ++at) {
    const char32_t c = text[at];
    if (kind(c) == Kind::ideograph) {
      ++ideographs;
      glued += in_range(character_before(text, at), 'a', 'z') ? 1 : 0;
      rare += is_common_ideograph(c) ? 0 : 1;
      continue;
    }
    char16_t& kept = own[c % own.size()];
    const bool is_usual = !is_letter(c) ? is_usual_sign(text, at, language)
                                        : (kept == c || has_letter(letters, c)) && is_letter_in_place(text, at);
    if (is_usual && c <= 0xFFFF) kept = static_cast<char16_t>(c);
    if (is_usual && is_alphabet_letter(c)) easy[c % easy.size()] = kept;
    if ((!is_usual || starts_commonest_garble(text, at)) && !visit(at)) return false;
  }
  return rare * 8 <= ideographs && glued * 3 <= ideographs && (ideographs == 0 || letters.empty());
}

bool costs_as_usual(int cost, int usual) noexcept { return cost <= usual * 4 / 3 + nats(6); }

/// A few words of a line.
class WordSample {
 public:
  WordSample(std::u32string_view text, bool is_large) noexcept {
    const std::size_t wanted = is_large ? most_words : 3;
    std::size_t plain_count = 0;
    for (std::size_t begin = 0, end = 0; begin < text.size() && count_ + plain_count < wanted + most_plain;
         begin = end + 1) {
      for (end = begin; end < text.size() && end - begin < longest && is_letter(text[end]);) ++end;
      const std::u32string_view word = text.substr(begin, end - begin);
      if (!std::ranges::all_of(word, is_ascii)) {
        if (count_ < wanted) words_[count_++] = word;
        if (count_ == wanted && !is_in_latin_letters()) return;
      } else if (word.size() > 1 && plain_count < most_plain) {
        plain_words_[plain_count++] = word;
      }
    }
  }

  [[nodiscard]] bool has_letters() const noexcept { return count_ > 0; }
  [[nodiscard]] bool needs_further_languages() const noexcept {
    return model::script_of(words_[0].back()) >= model::Script::further;
  }

  template <typename Score>
  [[nodiscard]] std::optional<model::Language> language_if_ordinary(Score score) const noexcept {
    // Thai has no spaces, so that its words are cut anywhere.
    const auto score_word = [&score](std::u32string_view word) {
      const char32_t edge = word.size() == longest ? model::unknown_neighbour : ' ';
      return score(word, edge, edge);
    };
    auto costs = score_word(words_[0]);
    for (std::size_t i = 1; i < count_; ++i) costs.add(score_word(words_[i]));
    auto total = costs;
    const bool has_plain_words = !plain_words_[0].empty() && is_in_latin_letters();
    auto plain = has_plain_words ? score(plain_words_[0], ' ', ' ') : costs;
    for (std::size_t i = 1; has_plain_words && i < most_plain && !plain_words_[i].empty(); ++i)
      plain.add(score(plain_words_[i], ' ', ' '));
    if (has_plain_words) total.add(plain);
    const model::Language language = std::min(total.best_language(), model::language_count - 1);
    // A garbled word is often ordinary in another language than the line's.
    if (plain.by_language[language] > plain.best() + nats(5))
      return std::min(plain.best_language(), model::language_count - 1);
    int usual = 0;
    for (const std::u32string_view word : words_) usual += usual_cost_of(word, language);
    return costs_as_usual(costs.by_language[language], usual) ? std::optional(language) : std::nullopt;
  }

 private:
  /// Only then do the plain words tell the language.
  [[nodiscard]] bool is_in_latin_letters() const noexcept {
    return model::script_of(words_[0][0]) == model::Script::latin;
  }

  static constexpr std::size_t most_words = 8, most_plain = 4, longest = 16;
  std::array<std::u32string_view, most_words> words_;
  std::array<std::u32string_view, most_plain> plain_words_;
  std::size_t count_ = 0;
};

}  // namespace

bool is_spelled_as_usual(std::u32string_view text, model::Language language) noexcept {
  return visit_unusual(text, language, [](std::size_t /*at*/) { return false; });
}

bool find_unusual(std::u32string_view text, model::Language language, std::vector<std::uint32_t>& places) {
  places.clear();
  return visit_unusual(text, language, [&places](std::size_t at) {
    places.push_back(static_cast<std::uint32_t>(at));
    return true;
  });
}

bool is_usual_punctuation(std::u32string_view text, std::size_t at) noexcept {
  return !is_letter(text[at]) && is_usual_sign(text, at, model::english);
}

bool is_in_usual_place(std::u32string_view text, std::size_t at, model::Language language) noexcept {
  if (!is_letter(text[at])) return is_usual_sign(text, at, language);
  return has_letter(model::letters_of(language), text[at]) && is_letter_in_place(text, at);
}

bool is_ordinary_word(std::u32string_view word, model::Language language) noexcept {
  return word.size() <= model::longest_piece && is_spelled_as_usual(word, language) &&
         costs_as_usual(model::piece_cost(word, language, ' ', ' '), usual_cost_of(word, language) + nats(2));
}

std::optional<model::Language> language_if_ordinary(std::u32string_view text, bool is_joined) noexcept {
  const auto in_sample = [text](bool is_large) -> std::optional<model::Language> {
    const WordSample sample(text, is_large);
    if (!sample.has_letters()) return model::english;
    return sample.needs_further_languages() ? sample.language_if_ordinary(model::wide_piece_costs)
                                            : sample.language_if_ordinary(model::piece_costs);
  };
  // A name or two at its start should not send a long passage to the search.
  constexpr std::size_t long_passage = 160;
  const std::optional<model::Language> language = in_sample(is_joined);
  return language || is_joined || text.size() < long_passage ? language : in_sample(true);
}

std::optional<model::Language> language_of_few_words(std::u32string_view text, std::vector<Word>& words) {
  std::array<std::u32string_view, 2> few;
  std::size_t count = 0;
  split_words(text, words);
  for (const Word& word : words) {
    const std::u32string_view own = text.substr(word.begin, word.end - word.begin);
    if (word.is_plain || std::ranges::count(few, own) > 0) continue;
    if (count == few.size() || own.size() > model::longest_piece) return std::nullopt;
    few[count++] = own;
  }
  model::Language language = 0;
  for (const std::u32string_view word : std::span(few).first(count)) {
    const model::WideCosts costs = model::wide_piece_costs(word, ' ', ' ');
    language = std::min(costs.best_language(), model::language_count - 1);
    if (!costs_as_usual(costs.best(), usual_cost_of(word, language)) || !is_spelled_as_usual(word, language))
      return std::nullopt;
  }
  return language;
}

bool may_be_misread_utf8(std::string_view text, std::size_t at, const Catalog& catalog) noexcept {
  const auto character = [text](std::size_t i) -> char32_t {
    return i >= text.size() || is_ascii(byte_at(text, i)) ? ' '
                                                          : peek_character(text, start_of_character(text, i)).character;
  };
  const auto is_sequence = [&catalog](char32_t lead, char32_t trail) {
    // The words of an alphabet beyond Latin are full of pairs that are one in some encoding.
    const bool is_word = lead >= 0x370 && kind(trail) != Kind::capital && is_letter(lead) && is_letter(trail) &&
                         model::script_of(lead) == model::script_of(trail);
    return !is_word && (catalog.bytes_of(lead).leads & catalog.bytes_of(trail).trails) != 0;
  };
  const auto [own, size] = peek_character(text, at);
  const bool is_lost =
      at + size < text.size() && (text[at + size] == '?' || character(at + size) == replacement_character);
  return is_c1_control(own) || own == U'Â' || own == U'Ã' || (is_lost && (catalog.bytes_of(own).leads & 1) != 0) ||
         is_sequence(character(at - 1), own) || is_sequence(own, character(at + size));
}

}  // namespace charsift::repair
