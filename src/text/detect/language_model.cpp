#include "text/detect/language_model.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/compiler.hpp"
#include "base/simd/grams.hpp"
#include "base/simd/widest.hpp"
#include "base/utf8.hpp"

namespace charsift::model {
namespace {

using simd::Terms;

// An n-gram has 16 bits for each character, and so has a history: the last characters of a word so far, in small
// letters.
constexpr std::uint64_t bigram_mask = 0xFFFF'FFFF, trigram_mask = 0xFFFF'FFFF'FFFF;
static_assert(Terms::most_grams >= 3 * longest_piece + 2 && Terms::most_rows >= longest_piece + 2);

template <typename Table>
simd::GramTable grams_of(const Table& table) noexcept {
  return {table.slots[0].bytes, Table::slot_count, table.rows[0].data(), table.lists};
}

template <typename Table>
LaneCosts<Table::lanes> total_of(const Table& /*table*/, Terms& terms) noexcept {
  LaneCosts<Table::lanes> costs;
  simd::sum_terms(terms, costs.by_language);
  terms.gram_count = terms.row_count = 0;
  return costs;
}

/// Beyond the Basic Multilingual Plane, a rare character of the same sort stands in.
char32_t representative(char32_t code_point) noexcept {
  if (code_point <= 0xFFFF) return code_point;
  if (code_point == unknown_neighbour) return ' ';
  if (in_range(code_point, 0x20000, 0x323AF)) return U'㐀';
  return code_point < 0x20000 || in_range(code_point, 0xE0000, 0xE01EF) ? U'☃' : replacement_character;
}

std::uint64_t folded(char32_t code_point) noexcept {
  code_point = representative(code_point);
  return (code_point + character(code_point).to_small.value()) & 0xFFFF;
}

/// Words are in small letters, in capitals, or begin with a capital.
class CaseCost {
 public:
  int next(Kind kind) noexcept {
    // By state, and then for a small letter, a capital and any other.
    static constexpr std::uint8_t costs[4][3] = {{0, nats(1.25), 0}, {0, nats(7), 0}, {0, nats(2), 0}, {nats(5), 0, 0}};
    static constexpr State followers[4][3] = {{small, one_capital, start},
                                              {small, one_capital, small},
                                              {small, capitals, one_capital},
                                              {small, capitals, capitals}};
    const auto column = static_cast<std::size_t>(std::min(kind, Kind::caseless));
    return costs[std::exchange(state_, followers[state_][column])][column];
  }

 private:
  enum State : std::uint8_t { start, small, one_capital, capitals };
  State state_ = start;
};

/// A run of letters, as all languages see it.
struct Word {
  std::array<const Character*, longest_piece> letters;
  std::array<std::uint64_t, longest_piece> histories;  // Up to each letter, from the edge before the first.
  std::size_t size = 0;
  int shared_cost = 0;  // Of its case, and of what the rows leave out.
  bool is_ascii = true, may_start_earlier = false, may_go_on = false;
};

/// Takes the letters of one script from the start of `text`. Scripts from `unscored` on have no weights.
void read_word(std::u32string_view text, Script unscored, Word& word) noexcept {
  CaseCost case_cost;
  std::uint64_t history = edge;
  std::size_t size = 0;
  int cost = 0;
  char32_t all_bits = 0;
  const Character& first = character(representative(text[0]));
  const bool is_latin = first.script == Script::latin;
  for (const char32_t each : text) {
    const char32_t code_point = representative(each);
    const Character& letter = character(code_point);
    if (!is_letter(letter.kind)) break;
    if ((letter.script == Script::latin) != is_latin) {
      // East Asian text puts no space around a Latin word.
      cost += first.kind == Kind::ideograph || letter.kind == Kind::ideograph ? nats(2) : nats(9);
      break;
    }
    history = history << 16 | ((code_point + letter.to_small.value()) & 0xFFFF);
    // Legacy encodings have no capital ß, so it stands among capitals too.
    cost += character_bias + case_cost.next(code_point == U'ß' ? Kind::caseless : letter.kind);
    // Of such a script we know only that its letters are rare and lie close together.
    if (letter.script >= unscored) cost -= (history >> 16 & 0xFF80) == (history & 0xFF80) ? nats(11) : nats(5);
    all_bits |= code_point;
    word.letters[size] = &letter;
    word.histories[size++] = history;
  }
  word.size = size;
  word.shared_cost = cost;
  word.is_ascii = is_ascii(all_bits);
}

constexpr bool doubles_ideograph(std::uint64_t history) noexcept {
  const auto last = static_cast<char32_t>(history & 0xFFFF);
  return in_range(last, 0x4E00, 0x9FFF) && (history >> 16 & 0xFFFF) == last && (history >> 32 & 0xFFFF) != last;
}

/// Without `Word::shared_cost`. Where the text around it is unknown, a word costs the less of having an edge there and
/// of being cut there.
template <typename Table>
LaneCosts<Table::lanes> word_costs(const Table& table, const Word& word) noexcept {
  constexpr int cut_cost = nats(2);
  const std::size_t size = word.size;
  const std::uint64_t last = word.histories[size - 1];
  Terms terms(grams_of(table));
  // The model has no trigram without its last two characters, and none in East Asian languages.
  const auto add_trigram = [&](std::uint64_t history, const Character* before) {
    if (before->kind != Kind::ideograph) terms.add_gram(history & trigram_mask, true);
  };
  const auto add_start = [&] {
    terms.add_row(word_start_row);
    terms.add_gram(word.histories[0] & bigram_mask);
    if (size > 1) add_trigram(word.histories[1], word.letters[0]);
  };
  const auto add_end = [&] {
    terms.add_row(word_end_row);
    terms.add_gram((last << 16 | edge) & bigram_mask);
    add_trigram(last << 16 | edge, word.letters[size - 1]);
  };

  if (!word.may_start_earlier) add_start();
  int doubling_cost = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t history = word.histories[i];
    // Chinese doubles about one character in 100, and the model has seen few of them doubled.
    if (doubles_ideograph(history)) {
      doubling_cost += nats(4.5) - character_bias;
      continue;
    }
    terms.add_row(word.letters[i]->rows[Table::number].value());
    if (word.letters[i]->kind == Kind::ideograph) terms.add_gram(history & 0xFFFF);
    if (i > 0) terms.add_gram(history & bigram_mask);
    if (i > 1) add_trigram(history, word.letters[i - 1]);
  }
  if (!word.may_go_on) add_end();
  auto costs = total_of(table, terms);
  if (doubling_cost != 0) costs.add_to_all(doubling_cost);
  if (word.may_start_earlier) {
    add_start();
    auto at_start = total_of(table, terms);
    at_start.limit_to(cut_cost);
    costs.add(at_start);
  }
  if (word.may_go_on) {
    terms.add_gram((last & 0xFFFF) << 16 | cut);
    terms.add_gram((last & bigram_mask) << 16 | cut);
    auto at_end = total_of(table, terms);
    at_end.add_to_all(cut_cost);
    add_end();
    at_end.limit_to(total_of(table, terms));
    costs.add(at_end);
  }
  return costs;
}

/// What a kind of symbol costs beyond its own price, by its neighbours.
struct Placement {
  // Beside a blank or an ideograph, a letter, a digit, ASCII punctuation, another symbol.
  float left[5], right[5];
  float inside_word;
};

// In the order of `Kind`, from `opening`.
constexpr Placement placements[] = {
    {{0, 2.5, 3, 0.5, 1}, {1.5, 0, 1, 2, 1.5}, 3},    // opening: German closes its quotations with them
    {{1.5, 0, 1, 0, 1}, {0, 3, 3, 0, 1}, 2},          // closing
    {{5, 0, 2.5, 3, 2}, {1.5, 0, 2.5, 2, 2}, 0},      // apostrophe
    {{0, 1, 0.5, 0.5, 1}, {0, 1, 0.5, 0.5, 1}, 0},    // joiner
    {{3, 0, 3, 3, 3}, {3, 0, 3, 3, 3}, 0},            // hyphen
    {{0, 4, 0, 0.5, 1}, {0.5, 4, 0, 0.5, 1}, 2},      // currency
    {{2, 0.5, 0, 2, 2}, {0, 2.5, 1.5, 0, 1}, 3},      // suffix
    {{0, 3.5, 1, 0, 1.5}, {0, 2.5, 0.5, 0.5, 1}, 3},  // sign
    {{0, 2, 3, 0, 1}, {0, 1.5, 3, 0, 1}, 3},          // numeral
    {{0, 3, 2, 2, 1}, {0, 3, 2, 2, 1}, 2},            // box
    {{0, 1, 0, 1, 0}, {0, 1, 0, 1, 0}, 2},            // wide
    {},                                               // invalid
};

std::size_t neighbour_class(char32_t neighbour) noexcept {
  const Kind kind = neighbour == U'\u00A0' ? Kind::blank : kind_of(neighbour);
  if (kind == Kind::blank || kind == Kind::ideograph) return 0;
  return is_letter(kind) ? 1 : kind == Kind::digit ? 2 : kind == Kind::punctuation ? 3 : 4;
}

/// Rules, padding, frames, numbers and full-width words are runs, in which only the first symbol is a surprise.
/// Returns 0 if `code_point` does not go on with one.
int cost_in_run(char32_t before, char32_t code_point, Kind kind) noexcept {
  if (kind < Kind::opening || kind == Kind::invalid) return 0;
  if (kind == Kind::box && kind_of(before) == kind) {
    // Corners and crossings are joined by lines, and blocks stand beside blocks.
    const auto is_line = [](char32_t part) { return part == U'─' || part == U'═'; };
    const bool are_blocks = before >= U'▀' && code_point >= U'▀';
    return is_line(before) || is_line(code_point) ? nats(1.5)
           : are_blocks || before == code_point   ? nats(2.5)
                                                  : nats(6);
  }
  if (before == code_point) return nats(2.5);
  if (kind == Kind::numeral && kind_of(before) == kind && before >> 4 == code_point >> 4) return nats(2.5);
  return in_range(before, 0xFF10, 0xFF5A) && in_range(code_point, 0xFF10, 0xFF5A) ? nats(4) : 0;
}

int placement_cost(char32_t before, char32_t code_point, Kind kind, char32_t after) noexcept {
  if (kind < Kind::opening) return 0;
  const Placement& placement = placements[static_cast<int>(kind) - static_cast<int>(Kind::opening)];
  const std::size_t left_class = neighbour_class(before), right_class = neighbour_class(after);
  float cost = 0;
  if (before != unknown_neighbour) cost += placement.left[left_class];
  if (after != unknown_neighbour) cost += placement.right[right_class];
  if (left_class == 1 && right_class == 1) cost += placement.inside_word;
  // A dash has spaces on both sides or on neither.
  if (kind == Kind::joiner && left_class + right_class == 1 && code_point != U'\u00A0') cost += 2;
  return nats(cost);
}

/// What an apostrophe joins is nearly always short on one side: l’homme, we’ll.
bool splits_long_word(std::u32string_view text, std::size_t at) noexcept {
  return at >= 3 && at + 3 < text.size() && std::ranges::all_of(text.substr(at - 3, 3), is_letter, kind_of) &&
         std::ranges::all_of(text.substr(at + 1, 3), is_letter, kind_of);
}

/// Some languages in Latin letters open quotations with an apostrophe. In the others it starts only words that are cut
/// short, as ’ναι is. ISO-8859-7 has one where windows-1253 has Ά.
bool starts_long_word(char32_t before, std::u32string_view rest) noexcept {
  if (before == unknown_neighbour || is_letter(kind_of(before))) return false;
  // A word is cut only after another word, so after a tag or a quotation mark any length is too long.
  const std::size_t least = kind_of(before) == Kind::blank ? 4 : 1;
  return rest.size() >= least && std::ranges::all_of(rest.substr(0, least), is_letter, kind_of) &&
         script_of(rest[0]) != Script::latin;
}

WideCosts side_by_side(const Costs& common, const LaneCosts<further_lanes>& further) noexcept {
  WideCosts costs;
  std::ranges::copy(further.by_language, std::ranges::copy(common.by_language, costs.by_language.begin()).out);
  return costs;
}

/// Calls `score` with each set of weights that `Lanes` covers, and joins the results.
template <typename Lanes, typename Score>
Lanes in_each_table(Score score) noexcept {
  if constexpr (std::is_same_v<Lanes, WideCosts>) {
    return side_by_side(score(charsift_model.common), score(charsift_model.further));
  } else {
    return score(charsift_model.common);
  }
}

template <typename Lanes>
void add_symbol(char32_t before, char32_t code_point, char32_t after, Lanes& costs) noexcept {
  const Character& symbol = character(representative(code_point));
  if (const int cost = cost_in_run(before, code_point, symbol.kind)) return costs.add_to_all(cost);
  costs.add(in_each_table<Lanes>([&symbol]<typename Table>(const Table& table) {
    return LaneCosts<Table::lanes>::of(table.rows[symbol.rows[Table::number].value()]);
  }));
  costs.add_to_all(character_bias + placement_cost(before, code_point, symbol.kind, after));
}

/// g++ makes no vector code of this where it sees that the first lane has just been read.
template <typename Lanes>
CHARSIFT_NOINLINE void limit_apart(Lanes& costs, int limit) noexcept {
  simd::with_widest_vectors([&costs, limit] { costs.limit_to(limit); });
}

template <typename Lanes>
void add_word(const Word& word, Lanes& costs) noexcept {
  Lanes own = in_each_table<Lanes>([&word](const auto& table) { return word_costs(table, word); });
  // In any language, a word in plain letters may be English, or else a name or code.
  if (word.is_ascii) limit_apart(own, std::min(own.by_language[english] + nats(2.5), own.best() + nats(8)));
  own.add_to_all(word.shared_cost);
  costs.add(own);
}

template <typename Lanes>
CHARSIFT_FLATTEN Lanes score_piece(std::u32string_view text, char32_t before, char32_t after) noexcept {
  const auto may_be_letter = [](char32_t neighbour) {
    return neighbour == unknown_neighbour || is_letter(kind_of(neighbour));
  };
  Lanes costs = Lanes::zero();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    const Character& first = character(representative(text[start]));
    end = start + 1;
    if (!is_letter(first.kind)) {
      const char32_t left = start > 0 ? text[start - 1] : before;
      add_symbol(left, text[start], end < text.size() ? text[end] : after, costs);
      if (first.kind == Kind::apostrophe && splits_long_word(text, start)) costs.add_to_all(nats(3));
      if (first.kind == Kind::apostrophe && starts_long_word(left, text.substr(end))) costs.add_to_all(nats(9));
      continue;
    }
    Word word;
    read_word(text.substr(start), std::is_same_v<Lanes, WideCosts> ? Script::untrained : Script::further, word);
    end = start + word.size;
    word.may_start_earlier = start == 0 && may_be_letter(before);
    word.may_go_on = end == text.size() && may_be_letter(after);
    add_word(word, costs);
  }
  return costs;
}

template <typename Lanes>
CHARSIFT_NOINLINE Lanes score_widely(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return simd::with_widest_vectors([=] { return score_piece<Lanes>(text, before, after); });
}

template <typename Lanes>
Lanes score_composed(std::u32string_view text, char32_t before, char32_t after) noexcept {
  const auto as_space = [](char32_t code_point) { return code_point == U'\u00A0' ? U' ' : code_point; };
  std::array<char32_t, longest_piece> plain;
  std::size_t size = 0;
  int no_break_spaces = 0;
  for (const char32_t code_point : text) {
    if (const char32_t composed = size > 0 && code_point >= 0x300 ? compose(plain[size - 1], code_point) : 0) {
      plain[size - 1] = composed;
    } else {
      no_break_spaces += code_point == U'\u00A0' ? 1 : 0;
      plain[size++] = as_space(code_point);
    }
  }
  auto costs = score_widely<Lanes>({plain.data(), size}, as_space(before), as_space(after));
  costs.add_to_all(no_break_spaces * nats(3.5));
  return costs;
}

char32_t take_character(std::string_view& text) noexcept { return take_code_point(text); }

char32_t take_character(std::u32string_view& text) noexcept {
  const char32_t first = text.front();
  text.remove_prefix(1);
  return first;
}

/// Cuts text of any length into pieces for `score`, between words where it can.
template <typename Total, typename Text, typename Score>
Total sum_pieces(Text text, char32_t before, char32_t after, Score score) noexcept {
  Total total;
  std::array<char32_t, longest_piece> piece{};
  std::size_t size = 0;
  const auto flush = [&](char32_t next) {
    const auto costs = score({piece.data(), size}, before, next);
    for (Language i = 0; i < total.by_language.size(); ++i) total.by_language[i] += costs.by_language[i];
    before = piece[std::exchange(size, 0) - 1];
  };
  while (!text.empty()) {
    const char32_t next = take_character(text);
    if (size == longest_piece || (size > longest_piece / 2 && kind_of(next) == Kind::blank)) flush(next);
    piece[size++] = next;
  }
  if (size > 0) flush(after);
  return total;
}

}  // namespace

Kind kind_of(char32_t code_point) noexcept { return character(representative(code_point)).kind; }

Script script_of(char32_t code_point) noexcept { return character(representative(code_point)).script; }

char32_t to_small(char32_t code_point) noexcept {
  return kind_of(code_point) == Kind::capital ? static_cast<char32_t>(folded(code_point)) : code_point;
}

char32_t compose(char32_t first, char32_t second) noexcept {
  if (kind_of(second) != Kind::combining) return 0;
  // The Unicode Standard, section 3.12: Hangul syllables have 21 vowels, and 27 final consonants or none.
  if (in_range(first, 0x1100, 0x1112) && in_range(second, 0x1161, 0x1175)) {
    return 0xAC00 + ((first - 0x1100) * 21 + second - 0x1161) * 28;
  }
  if (in_range(first, 0xAC00, 0xD7A3) && (first - 0xAC00) % 28 == 0 && in_range(second, 0x11A8, 0x11C2)) {
    return first + second - 0x11A7;
  }
  const auto parts = [](const Composition& entry) { return std::pair(entry.first.value(), entry.second.value()); };
  const std::pair<std::uint32_t, std::uint32_t> wanted(first, second);
  const auto* found = std::ranges::lower_bound(charsift_model.compositions, wanted, {}, parts);
  return found != std::end(charsift_model.compositions) && parts(*found) == wanted ? found->composed.value() : 0;
}

Costs piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return score_widely<Costs>(text, before, after);
}

WideCosts wide_piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return score_composed<WideCosts>(text, before, after);
}

int piece_cost(std::u32string_view text, Language language, char32_t before, char32_t after) noexcept {
  return language < common_language_count ? score_composed<Costs>(text, before, after).by_language[language]
                                          : wide_piece_costs(text, before, after).by_language[language];
}

int frequency_cost(char32_t code_point, Language language) noexcept {
  return character_bias +
         charsift_model.common.rows[character(representative(code_point)).rows[0].value() + 1][language];
}

WideCosts character_costs(char32_t code_point) noexcept {
  const Character& entry = character(representative(code_point));
  auto costs = in_each_table<WideCosts>([&]<typename Table>(const Table& table) {
    Terms terms(grams_of(table));
    terms.add_row(entry.rows[Table::number].value());
    if (entry.kind == Kind::ideograph) terms.add_gram(representative(code_point));
    // A letter's weight pays ahead for a follower that the model does not expect. With no follower, that comes back.
    if (is_letter(entry.kind)) terms.add_gram(folded(code_point) << 16 | cut);
    return total_of(table, terms);
  });
  costs.add_to_all(character_bias);
  return costs;
}

TextCosts text_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return sum_pieces<TextCosts>(text, before, after, piece_costs);
}

TextCosts text_costs(std::string_view text, char32_t before, char32_t after) noexcept {
  return sum_pieces<TextCosts>(text, before, after, piece_costs);
}

WideTextCosts wide_text_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return sum_pieces<WideTextCosts>(text, before, after, wide_piece_costs);
}

WideTextCosts wide_text_costs(std::string_view text, char32_t before, char32_t after) noexcept {
  return sum_pieces<WideTextCosts>(text, before, after, wide_piece_costs);
}

}  // namespace charsift::model
