#include "text/detect/language_model.hpp"

#include <utility>

#include "base/ascii.hpp"
#include "base/utf8.hpp"
#include "text/detect/ngrams.hpp"

namespace charsift::model {
namespace {

/// Beyond the Basic Multilingual Plane, a rare character of the same sort stands in.
char32_t representative(char32_t code_point) noexcept {
  if (code_point <= 0xFFFF) return code_point;
  if (code_point == unknown_neighbour) return ' ';
  if (in_range(code_point, 0x20000, 0x323AF)) return U'㐀';
  return code_point < 0x20000 || in_range(code_point, 0xE0000, 0xE01EF) ? U'☃' : replacement_character;
}

std::uint64_t folded(char32_t code_point) noexcept { return to_small(representative(code_point)); }

/// Asks for all of a word's n-grams at once, so that the waits for memory overlap.
template <typename Table>
void prefetch(const Table& table, std::u32string_view word) noexcept {
  std::uint64_t history = edge;
  for (const char32_t code_point : word) {
    const Character& letter = character(code_point & 0xFFFF);
    history = history << 16 | ((code_point + letter.to_small.value()) & 0xFFFF);
    prefetch_grams(table, letter.kind == Kind::ideograph ? history & 0xFFFF : history);
    if (letter.kind == Kind::ideograph) prefetch_grams(table, history & bigram_mask);
  }
  prefetch_grams(table, history << 16 | edge);
}

template <typename Table>
void add_character(const Table& table, const Character& entry, LaneCosts<Table::lanes>& costs) noexcept {
  // The copy tells the compiler that the two cannot overlap.
  costs.add(typename Table::Row(table.rows[entry.rows[Table::number].value()]));
}

/// Words are in small letters, in capitals, or begin with a capital.
class CaseCost {
 public:
  int next(Kind kind) noexcept {
    if (kind > Kind::capital) return 0;
    const State before = state_;
    if (kind == Kind::small) {
      state_ = State::small;
      return before == State::capitals ? nats(5) : 0;
    }
    state_ = before == State::start || before == State::small ? State::one_capital : State::capitals;
    constexpr int costs[] = {nats(1.25), nats(7), nats(2), 0};
    return costs[static_cast<int>(before)];
  }

 private:
  enum class State : std::uint8_t { start, small, one_capital, capitals };
  State state_ = State::start;
};

/// Where the text around it is unknown, a word costs the less of having an edge there and of being cut there.
/// `is_wide` says that the further languages are scored too.
template <bool is_wide, typename Table>
LaneCosts<Table::lanes> word_costs(const Table& table, std::u32string_view word, bool may_start_earlier,
                                   bool may_go_on) noexcept {
  using Lanes = LaneCosts<Table::lanes>;
  constexpr int cut_cost = nats(2);
  prefetch(table, word);
  Lanes costs = Lanes::of(table.rows[word_end_row]);
  FoundGrams<Table, 2> start(table), end(table), end_if_cut(table);
  FoundGrams<Table, 3 * longest_piece> middle(table);
  const std::uint64_t opening = edge << 16 | folded(word[0]);
  if (start.find(opening) && word.size() > 1) start.find(opening << 16 | folded(word[1]));

  CaseCost case_cost;
  int shared = 0;
  std::uint64_t history = 0;
  for (const char32_t code_point : word) {
    const Character& letter = character(representative(code_point));
    history = history << 16 | folded(code_point);
    shared += character_bias + case_cost.next(letter.kind);
    // Of a script that no scored language has, we know only that its letters are rare and lie close together.
    if (letter.script >= (is_wide ? Script::untrained : Script::further)) {
      shared -= (history >> 16 & 0xFF80) == (history & 0xFF80) ? nats(11) : nats(5);
    }
    add_character(table, letter, costs);
    if (letter.kind == Kind::ideograph) middle.find(history & 0xFFFF);
    middle.find_context(history);
  }

  if (word.size() == 1) history = opening;
  end.find_context(history << 16 | edge);
  if (may_go_on) {
    end_if_cut.find((history & 0xFFFF) << 16 | cut);
    end_if_cut.find((history & bigram_mask) << 16 | cut);
  }

  // Kept apart from `costs`, because n-grams write single lanes, and a vector read just after that would stall.
  Lanes grams = Lanes::of(table.rows[word_start_row]);
  start.add_to(grams);
  if (may_start_earlier) grams.limit_to(cut_cost);
  middle.add_to(grams);
  if (may_go_on) {
    Lanes at_cut = grams;
    end_if_cut.add_to(at_cut);
    end.add_to(grams);
    const typename Table::Row& end_row = table.rows[word_end_row];
    for (std::size_t i = 0; i < Table::lanes; ++i) {
      const auto if_cut = static_cast<std::int16_t>(at_cut.by_language[i] + cut_cost - end_row[i]);
      grams.by_language[i] = std::min(grams.by_language[i], if_cut);
    }
  } else {
    end.add_to(grams);
  }
  costs.add_to_all(shared);
  costs.add(grams);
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
  if (before == code_point) return nats(2.5);
  if (kind == Kind::box && kind_of(before) == kind) return nats(5);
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

template <typename Lanes>
void add_word(std::u32string_view word, bool may_start_earlier, bool may_go_on, Lanes& costs) noexcept {
  Lanes own = in_each_table<Lanes>([&](const auto& table) {
    return word_costs<std::is_same_v<Lanes, WideCosts>>(table, word, may_start_earlier, may_go_on);
  });
  // In any language, a word in plain letters may be English, or else a name or code.
  if (std::ranges::all_of(word, [](char32_t letter) { return is_ascii(letter); })) {
    own.limit_to(std::min(own.by_language[english] + nats(2.5), own.best() + nats(8)));
  }
  costs.add(own);
}

template <typename Lanes>
Lanes score_piece(std::u32string_view text, char32_t before, char32_t after) noexcept {
  const auto may_be_letter = [](char32_t neighbour) {
    return neighbour == unknown_neighbour || is_letter(kind_of(neighbour));
  };
  Lanes costs = Lanes::zero();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    const Character& first = character(representative(text[start]));
    end = start + 1;
    if (!is_letter(first.kind)) {
      add_symbol(start > 0 ? text[start - 1] : before, text[start], end < text.size() ? text[end] : after, costs);
      if (first.kind == Kind::apostrophe && splits_long_word(text, start)) costs.add_to_all(nats(3));
      continue;
    }
    for (; end < text.size(); ++end) {
      const Character& next = character(representative(text[end]));
      if (!is_letter(next.kind)) break;
      if ((next.script == Script::latin) != (first.script == Script::latin)) {
        // East Asian text puts no space around a Latin word.
        costs.add_to_all(first.kind == Kind::ideograph || next.kind == Kind::ideograph ? nats(2) : nats(6));
        break;
      }
    }
    add_word(text.substr(start, end - start), start == 0 && may_be_letter(before),
             end == text.size() && may_be_letter(after), costs);
  }
  return costs;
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
  auto costs = score_piece<Lanes>({plain.data(), size}, as_space(before), as_space(after));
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

void prefetch_plain_words(std::string_view bytes) noexcept {
  std::uint64_t history = edge;
  for (const char byte : bytes) {
    if (is_alpha(byte)) {
      prefetch_grams(charsift_model.common, history = history << 16 | static_cast<std::uint8_t>(byte | 0x20));
    } else if (history != edge) {
      prefetch_grams(charsift_model.common, std::exchange(history, edge) << 16 | edge);
    }
  }
}

Kind kind_of(char32_t code_point) noexcept { return character(representative(code_point)).kind; }

Script script_of(char32_t code_point) noexcept { return character(representative(code_point)).script; }

char32_t to_small(char32_t code_point) noexcept {
  return code_point > 0xFFFF ? code_point : (code_point + character(code_point).to_small.value()) & 0xFFFF;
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
  return score_piece<Costs>(text, before, after);
}

WideCosts wide_piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  return score_composed<WideCosts>(text, before, after);
}

int piece_cost(std::u32string_view text, Language language, char32_t before, char32_t after) noexcept {
  return language < common_language_count ? score_composed<Costs>(text, before, after).by_language[language]
                                          : wide_piece_costs(text, before, after).by_language[language];
}

WideCosts character_costs(char32_t code_point) noexcept {
  const Character& entry = character(representative(code_point));
  auto costs = in_each_table<WideCosts>([&]<typename Table>(const Table& table) {
    auto own = LaneCosts<Table::lanes>::of(table.rows[entry.rows[Table::number].value()]);
    FoundGrams<Table, 1> ideograph(table);
    if (entry.kind == Kind::ideograph && ideograph.find(representative(code_point))) ideograph.add_to(own);
    return own;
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
