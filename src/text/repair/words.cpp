#include "text/repair/words.hpp"

#include <algorithm>
#include <cmath>

#include "base/simd/widest.hpp"
#include "text/detect/languages.hpp"
#include "text/repair/catalog.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// The model takes U+FFFD for a fault. Here it is one character that is known to be missing, whatever the reading.
constexpr int lost_character_cost = nats(9);

/// The blocks from the CJK radicals on, but for the private characters and ligatures that code pages have.
bool is_east_asian_or_beyond(char32_t c) noexcept {
  return c >= 0x2E80 && !in_range(c, 0xF700, 0xFB02) && c != replacement_character;
}

/// One of so many ideographs, or of the letters of an alphabet.
int odd_letter_cost(char32_t c, std::size_t position, const Weights& weights) noexcept {
  if (is_half_width_kana(c)) return nats(weights.odd_kana);
  if (kind(c) == Kind::ideograph)
    return std::clamp(lowest_cost(c), nats(7), std::max(nats(weights.odd_ideograph), nats(7)));
  if (is_ascii(c)) return nats(3.25);
  // An acronym or a unit has few letters.
  const int beyond_acronym = position >= 4 ? nats(1) : 0;
  return nats(model::script_of(c) == model::Script::latin ? weights.odd_accent : weights.odd_letter) + beyond_acronym;
}

/// Science and mathematics put single Greek letters among Latin ones.
bool is_greek_symbol(std::u32string_view word, std::size_t at) noexcept {
  return in_range(word[at], U'Α', U'ω') &&
         (is_ascii_letter(character_before(word, at)) || is_ascii_letter(character_at(word, at + 1)));
}

int odd_cost(std::u32string_view word, const Weights& weights) noexcept {
  const int related = nats(weights.odd_related), change = nats(weights.odd_break);
  int cost = nats(1.5);  // Its end.
  char32_t previous = 0;
  const auto is_sign = [](char32_t c) { return !is_letter(c) || c == U'π' || c == U'Ω'; };
  const bool has_only_signs = word.size() > 1 && std::ranges::all_of(word, is_sign);
  bool is_in_order = true;
  std::size_t letters = 0;
  for (std::size_t at = 0; at < word.size(); previous = word[at++]) {
    const char32_t c = word[at];
    is_in_order &= c > previous && !is_ascii(c);
    const Kind own = kind(c), before = at > 0 ? kind(previous) : Kind::blank;
    if (at > 1 && own != Kind::invalid && word.substr(0, at).find(word.substr(at - 1, 2)) != word.npos) {
      cost += related / 2;  // A pattern goes on.
    } else if (own == Kind::invalid) {
      // A C1 control stands for one of 32 bytes, whatever has happened to it.
      cost += is_c1_control(c) ? nats(weights.odd_sign + 3.5) : lowest_cost(c);
    } else if (has_only_signs || !model::is_letter(own) || is_greek_symbol(word, at)) {
      const bool is_related = word.substr(0, at).find(c) != word.npos || (at > 0 && c == previous + 1);
      const int sign = own == Kind::box && before == own
                           ? 2 * related
                           : nats(has_only_signs && at > 0 ? weights.odd_next_sign : weights.odd_sign);
      cost += std::min(is_related ? related : sign, model::is_letter(own) ? sign : lowest_cost(c));
      // Quotes, apostrophes and dashes belong beside letters.
      if (!has_only_signs && model::is_letter(before) && own > Kind::joiner) cost += change / 2;
      letters = 0;
    } else if (letters++ == 0) {
      cost += odd_letter_cost(c, 0, weights) + (is_ascii(c) ? 0 : nats(weights.odd_start - weights.odd_letter));
      if (at > 0 && before != Kind::opening && before != Kind::apostrophe && before != Kind::joiner) cost += change / 2;
    } else if (!is_ascii(c) && (base_letter(c) == base_letter(previous) || in_range(c - previous, 1, 2))) {
      cost += related;
      letters = 1;
    } else {
      const bool ascends = !is_ascii(c) && (in_range(c - previous, 1, 8) || (is_in_order && at > 1));
      cost += ascends ? nats(weights.odd_ascending) : odd_letter_cost(c, letters - 1, weights);
      const bool changes_case = own != before && std::max(own, before) <= Kind::capital;
      if (changes_case) cost += own == Kind::capital ? 2 * change : letters == 2 ? nats(0.75) : change;
      if (model::script_of(c) != model::script_of(previous)) cost += 2 * change;
    }
  }
  return cost;
}

/// A keyboard or a program lists the accented letters of one language in any order, each once.
int row_cost(std::u32string_view word, const Weights& weights) noexcept {
  constexpr std::size_t fewest = 3;
  constexpr int never = nats(1000);
  if (word.size() < fewest) return never;
  // The keyboards of Spain and Portugal have these among their letters.
  if (const std::size_t at = word.find_first_of(U"ªº"); at != word.npos) {
    std::array<char32_t, model::longest_piece> rest{};
    const std::size_t size = word.copy(rest.data(), at) + word.copy(rest.data() + at, word.size(), at + 1);
    return row_cost({rest.data(), size}, weights) + nats(3);
  }
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (is_ascii(word[at]) || kind(word[at]) > Kind::capital || word.find(word[at]) < at) return never;
    if (at > 1 && kind(word[at]) != kind(word[1])) return never;
  }
  const std::size_t choices = smallest_alphabet_with(word);
  if (choices < word.size() || (kind(word[0]) == Kind::small && kind(word[1]) == Kind::capital)) return never;
  // Most rows have most of the letters.
  double cost = weights.odd_row + static_cast<double>(choices - word.size()) / 2;
  for (std::size_t at = 0; at < word.size(); ++at) cost += std::log(static_cast<double>(choices - at));
  return nats(cost);
}

/// Whether it could be a word of any language in Latin letters: small ones after the first, and at least half ASCII.
bool is_plain_spelling(std::u32string_view word) noexcept {
  const auto is_small = [](char32_t c) {
    return kind(c) == Kind::small && model::script_of(c) == model::Script::latin;
  };
  return is_letter(word[0]) && std::ranges::all_of(word.substr(1), is_small) &&
         2 * std::ranges::count_if(word, is_ascii) >= std::ssize(word);
}

/// Whether it has a pair that the commonest misreading leaves, in a place where correct text does not. The model would
/// let that pass as a foreign word.
bool has_telltale_pair(std::u32string_view word) noexcept {
  for (std::size_t at = 0; at + 1 < word.size(); ++at) {
    if (!starts_commonest_garble(word, at) || word[at + 1] == U'’' || word[at + 1] == U'”') continue;
    const Kind before = kind(character_before(word, at)), after = kind(character_at(word, at + 2));
    // These lead the Western and the Greek letters, and end few words but those in capitals.
    const bool is_everyday_lead = std::u32string_view(U"ÂÃÎÏ").find(word[at]) != word.npos;
    if (is_everyday_lead && (before != Kind::capital || model::is_letter(after))) return true;
    // Two capitals, or a capital and a sign, among small letters. A no-break space may follow any word.
    if (kind(word[at]) == Kind::capital && word[at + 1] != U'\u00A0' &&
        (before == Kind::small ||
         (after == Kind::small && kind(word[at + 1]) != Kind::small && !in_range(word[at + 1], U'–', U'—'))))
      return true;
  }
  return false;
}

/// What the model does not charge for in the result of a repair.
int cost_beyond_model(std::u32string_view word, char32_t before, char32_t after, const Weights& weights) noexcept {
  // It sees only the letter behind an Arabic presentation form.
  const auto is_form = [](char32_t c) { return in_range(c, 0xFE70, 0xFEFC); };
  // It takes a digit for the edge of a word. Signs have digits beside them, and Greek and Latin letters as symbols.
  const auto shuns_digits = [](char32_t c) {
    return (c >= 0x400 && kind(c) < Kind::ideograph) || is_half_width_kana(c);
  };
  const bool is_glued = (kind(after) == Kind::digit && shuns_digits(word.back())) ||
                        (kind(before) == Kind::digit && shuns_digits(word.front()));
  // A row of one code table gives a row of another.
  const bool is_row = word.size() > 4 && std::ranges::adjacent_find(word, [](char32_t left, char32_t right) {
                                           return right != left + 1;
                                         }) == word.end();
  return (is_row ? static_cast<int>(word.size()) * nats(8) : 0) +
         static_cast<int>(std::ranges::count_if(word, is_form)) * nats(2.5) +
         (is_glued ? nats(weights.glued_digit) : 0);
}

void add_chunk(WordCosts& costs, std::u32string_view chunk, char32_t before, char32_t after, Source source,
               const Weights& weights) {
  // Far above what any word's lanes differ by, and low enough to add to.
  constexpr int highest_excess = nats(3000);
  std::array<char32_t, model::longest_piece> known;
  const auto known_end = std::ranges::remove_copy(chunk, known.begin(), replacement_character).out;
  const std::u32string_view word(known.data(), static_cast<std::size_t>(known_end - known.begin()));
  costs.lowest += static_cast<int>(chunk.size() - word.size()) * lost_character_cost;
  if (word.empty()) return;

  model::WideCosts own = model::wide_piece_costs(word, before, after);
  if (source != Source::as_is) costs.lowest += cost_beyond_model(word, before, after, weights);
  int lowest = own.best();
  int odd = lowest + nats(weights.unknown_plain_word);
  if (!std::ranges::all_of(word, is_ascii)) {
    const bool is_lone_letter = source == Source::as_is && word.size() == 1 && kind(word[0]) < Kind::ideograph;
    odd = source == Source::legacy_repair ? lowest + nats(weights.foreign_word)
          : is_lone_letter                ? nats(weights.odd_lone_letter + 1.5)
                                          : std::min(odd_cost(word, weights), row_cost(word, weights));
    if (source == Source::utf8_repair) odd += nats(weights.odd_result);
    if (source != Source::legacy_repair && is_plain_spelling(word))
      odd = std::min(odd, lowest + nats(weights.unknown_word));
    // All of Latin-1 starts with one of two leads, and the trail may have become a space.
    bool may_be_garbled = after == ' ' && (word.back() == U'Â' || word.back() == U'Ã');
    for (std::size_t at = 0; at + 1 < word.size(); ++at) may_be_garbled |= starts_commonest_garble(word, at);
    if (may_be_garbled || std::ranges::any_of(word, is_c1_control)) odd += nats(weights.odd_mojibake);
    if (may_be_garbled && has_telltale_pair(word)) costs.lowest += nats(weights.telltale_pair);
  }
  own.by_language[odd_language] = static_cast<std::int16_t>(odd);
  lowest = std::min(lowest, odd);
  costs.lowest += lowest;
  simd::with_widest_vectors([&own, &costs, lowest, foreign = nats(weights.foreign_word)] {
    own.add_to_all(-lowest);
    own.limit_to(foreign);
    own.add(costs.excess);
    own.limit_to(highest_excess);
    costs.excess = own;
  });
}

}  // namespace

bool starts_commonest_garble(std::u32string_view text, std::size_t at) noexcept {
  if (!in_range(text[at], U'Â', U'ô')) return false;
  const Catalog& catalog = Catalog::standard();
  const auto is_trail_at = [&](std::size_t i) { return (catalog.bytes_of(character_at(text, i)).trails & 1) != 0; };
  return is_trail_at(at + 1) && (text[at] < U'à' || is_trail_at(at + 2) || text[at + 1] == U'€');
}

bool is_utf8_behind(std::u32string_view text, Catalog::Page page, std::string& bytes) {
  bytes.clear();
  for (const char32_t c : text) {
    if (bytes += static_cast<char>(page.byte_of(c)); bytes.back() == 0) return false;
  }
  return is_valid_utf8(bytes);
}

void split_words(std::u32string_view text, std::vector<Word>& words) {
  words.clear();
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at]) && !is_ascii_letter(text[at])) {
      // In code, the letter of `\n` starts no word.
      const char32_t next = character_at(text, at + 1);
      at += text[at] == '\\' && (next == 'n' || next == 'r' || next == 't') ? 2 : 1;
      continue;
    }
    Word word{static_cast<std::uint32_t>(at), 0, true};
    bool is_east_asian = false;
    for (; at < text.size(); ++at) {
      const char32_t c = text[at];
      if (!is_ascii(c)) {
        if (!word.is_plain && is_east_asian != is_east_asian_or_beyond(c) && c != replacement_character) break;
        if (word.is_plain) is_east_asian = is_east_asian_or_beyond(c);
        word.is_plain = false;
      } else if (!is_ascii_letter(c)) {
        at += in_range(c, '@', '~') && !is_ascii(text[at - 1]) ? 1 : 0;
        break;
      }
    }
    word.end = static_cast<std::uint32_t>(at);
    words.push_back(word);
  }
}

model::Language LineCosts::best_language() const noexcept {
  // Two loops with no early end, so that compilers make vector code of them.
  return simd::with_widest_vectors([this] {
    std::int32_t lowest = INT32_MAX;
    for (const std::int32_t cost : by_language) lowest = std::min(lowest, cost);
    std::uint32_t first = lane_count;
    for (std::uint32_t i = 0; i < lane_count; ++i)
      first = std::min(first, by_language[i] == lowest ? i : std::uint32_t{lane_count});
    return model::Language{first};
  });
}

std::size_t add_costs(WordCosts& costs, std::u32string_view text, char32_t before, char32_t after, Source source,
                      const Weights& weights) noexcept {
  std::size_t count = 0;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = begin + 1;
    if (text[begin] == ' ') continue;
    while (end < text.size() && end - begin < model::longest_piece && text[end] != ' ') ++end;
    add_chunk(costs, text.substr(begin, end - begin), begin > 0 ? text[begin - 1] : before,
              end < text.size() ? text[end] : after, source, weights);
    count += 1 + (end - begin) / 12;
  }
  return count;
}

int usual_cost_of(std::u32string_view text, model::Language language) noexcept {
  const double per_letter = language < model::language_count ? model::usual_cost(language) : nats(3);
  double cost = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const Kind own = kind(text[at]);
    if (model::is_letter(own)) {
      cost += is_letter(character_at(text, at + 1)) ? per_letter : 2 * per_letter;
    } else if (own != Kind::blank) {
      // A quotation mark or a dash, which any text may have.
      cost += text[at] == replacement_character ? lost_character_cost : is_ascii(text[at]) ? nats(2) : nats(4.5);
    }
  }
  return static_cast<int>(cost);
}

}  // namespace charsift::repair
