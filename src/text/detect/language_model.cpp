#include "text/detect/language_model.hpp"

#include <span>
#include <utility>

#include "base/ascii.hpp"
#include "base/utf8.hpp"

namespace charsift::model {
namespace {

/// Beyond the Basic Multilingual Plane, a rare character of the same sort stands in.
char32_t representative(char32_t code_point) noexcept {
  if (code_point <= 0xFFFF) return code_point;
  if (code_point == unknown_neighbour) return ' ';
  if (in_range(code_point, 0x20000, 0x323AF)) return U'㐀';
  return code_point < 0x20000 || in_range(code_point, 0xE0000, 0xE01EF) ? U'☃' : replacement_character;
}

/// An n-gram has 16 bits for each character.
constexpr std::uint64_t hash(std::uint64_t gram) noexcept {
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = gram * multiplier;
  return (mixed ^ mixed >> 32) * multiplier;
}

constexpr std::size_t first_place(std::uint64_t gram) noexcept { return (hash(gram) >> 32) * slot_count >> 32; }

/// Asks for the bigram and the trigram that end `history`.
void fetch(std::uint64_t history) noexcept {
  __builtin_prefetch(&charsift_model.slots[first_place(history & 0xFFFF'FFFF)]);
  __builtin_prefetch(&charsift_model.slots[first_place(history & 0xFFFF'FFFF'FFFF)]);
  asm volatile("");  // g++ takes a function that only prefetches for one without effect, and drops the calls.
}

/// Asks for all of a word's n-grams at once, so that the waits for memory overlap.
void prefetch(std::u32string_view word) noexcept {
  std::uint64_t history = edge;
  for (const char32_t code_point : word) {
    const Character& letter = character(code_point & 0xFFFF);
    history = history << 16 | ((code_point + letter.to_small.value()) & 0xFFFF);
    fetch(letter.kind == Kind::ideograph ? history & 0xFFFF : history);
    if (letter.kind == Kind::ideograph) fetch(history & 0xFFFF'FFFF);
  }
  fetch(history << 16 | edge);
}

/// N-grams are looked up first and added later, so that the waits for their weights overlap too.
template <std::size_t capacity>
class Grams {
 public:
  /// Returns whether any language has it.
  bool find(std::uint64_t gram) noexcept {
    const std::uint32_t fingerprint = std::max(static_cast<std::uint32_t>(hash(gram)) >> payload_bits, 1U);
    std::size_t place = first_place(gram);
    std::uint32_t slot = 0;
    while ((slot = charsift_model.slots[place].value()) >> payload_bits != fingerprint) {
      if (slot == 0) return false;
      if (++place == slot_count) place = 0;
    }
    const std::uint32_t payload = payloads_[size_++] = slot & ((1U << payload_bits) - 1);
    if (payload >= first_list) {
      __builtin_prefetch(&charsift_model.lists[payload - first_list]);
    } else if (payload >= first_row) {
      __builtin_prefetch(&charsift_model.rows[payload - first_row].front());
      __builtin_prefetch(&charsift_model.rows[payload - first_row].back());
    }
    return true;
  }

  /// The bigram and the trigram that end `history`. The model has no trigram without its last two characters.
  void find_context(std::uint64_t history) noexcept {
    const std::uint64_t bigram = history & 0xFFFF'FFFF, trigram = history & 0xFFFF'FFFF'FFFF;
    if (bigram > 0xFFFF && find(bigram) && trigram != bigram) find(trigram);
  }

  void add_to(Costs& costs) const noexcept {
    const auto add = [&costs](std::size_t language, std::int8_t weight) {
      costs.by_language[language] = static_cast<std::int16_t>(costs.by_language[language] + weight);
    };
    for (const std::uint32_t payload : std::span(payloads_.data(), size_)) {
      if (payload < first_row) {
        add(payload >> 8, static_cast<std::int8_t>(payload));
      } else if (payload < first_list) {
        costs.add(Row(charsift_model.rows[payload - first_row]));
      } else {
        for (const ListEntry* entry = &charsift_model.lists[payload - first_list];; ++entry) {
          add(entry->language & (last_in_list - 1), entry->weight);
          if (entry->language >= last_in_list) break;
        }
      }
    }
  }

 private:
  std::array<std::uint32_t, capacity> payloads_;
  std::size_t size_ = 0;
};

void add_row(std::size_t number, Costs& costs) noexcept {
  costs.add(Row(charsift_model.rows[number]));  // The copy tells the compiler that the two cannot overlap.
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

std::uint64_t folded(char32_t code_point) noexcept {
  code_point = representative(code_point);
  return (code_point + character(code_point).to_small.value()) & 0xFFFF;
}

/// Where the text around it is unknown, a word costs the less of having an edge there and of being cut there.
Costs word_costs(std::u32string_view word, bool may_start_earlier, bool may_go_on) noexcept {
  constexpr int cut_cost = nats(2);
  prefetch(word);
  Costs costs = Costs::of(charsift_model.rows[word_end_row]);
  Grams<2> start, end, end_if_cut;
  Grams<3 * longest_piece> middle;
  const std::uint64_t opening = edge << 16 | folded(word[0]);
  if (start.find(opening) && word.size() > 1) start.find(opening << 16 | folded(word[1]));

  CaseCost case_cost;
  int shared = 0;
  char32_t all_bits = 0;
  std::uint64_t history = 0;
  for (const char32_t code_point : word) {
    const Character& letter = character(representative(code_point));
    history = history << 16 | folded(code_point);
    all_bits |= code_point;
    shared += character_bias + case_cost.next(letter.kind);
    // Of a script that no language has, we know only that its letters lie close together.
    if (letter.script == Script::untrained && (history >> 16 & 0xFF80) == (history & 0xFF80)) shared -= nats(6);
    add_row(letter.row.value(), costs);
    if (letter.kind == Kind::ideograph) middle.find(history & 0xFFFF);
    middle.find_context(history);
  }

  if (word.size() == 1) history = opening;
  end.find_context(history << 16 | edge);
  if (may_go_on) {
    end_if_cut.find((history & 0xFFFF) << 16 | cut);
    end_if_cut.find((history & 0xFFFF'FFFF) << 16 | cut);
  }

  // Kept apart from `costs`, because n-grams write single lanes, and a vector read just after that would stall.
  Costs grams = Costs::of(charsift_model.rows[word_start_row]);
  start.add_to(grams);
  if (may_start_earlier) grams.limit_to(cut_cost);
  middle.add_to(grams);
  if (may_go_on) {
    Costs at_cut = grams;
    end_if_cut.add_to(at_cut);
    end.add_to(grams);
    const Row& end_row = charsift_model.rows[word_end_row];
    for (std::size_t i = 0; i < lanes; ++i) {
      const auto if_cut = static_cast<std::int16_t>(at_cut.by_language[i] + cut_cost - end_row[i]);
      grams.by_language[i] = std::min(grams.by_language[i], if_cut);
    }
  } else {
    end.add_to(grams);
  }
  costs.add_to_all(shared);
  costs.add(grams);
  // In any language, a word in plain letters may be English, or else a name or code.
  if (is_ascii(all_bits)) costs.limit_to(std::min(costs.by_language[english] + nats(2.5), costs.best() + nats(8)));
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
    {{0, 3, 2, 2, 1}, {0, 3, 2, 2, 1}, 2},            // box
    {{0, 1, 0, 1, 0}, {0, 1, 0, 1, 0}, 2},            // wide
    {},                                               // invalid
};

std::size_t neighbour_class(char32_t neighbour) noexcept {
  const Kind kind = neighbour == U'\u00A0' ? Kind::blank : kind_of(neighbour);
  if (kind == Kind::blank || kind == Kind::ideograph) return 0;
  return is_letter(kind) ? 1 : kind == Kind::digit ? 2 : kind == Kind::punctuation ? 3 : 4;
}

void add_symbol(char32_t before, char32_t code_point, char32_t after, Costs& costs) noexcept {
  const Character& symbol = character(representative(code_point));
  const Kind left = kind_of(before);
  if (symbol.kind >= Kind::opening && symbol.kind != Kind::invalid) {
    // Rules, padding, frames and full-width words are runs, in which only the first symbol is a surprise.
    if (before == code_point) return costs.add_to_all(nats(2.5));
    if (left == Kind::box && symbol.kind == Kind::box) return costs.add_to_all(nats(5));
    if (in_range(before, 0xFF10, 0xFF5A) && in_range(code_point, 0xFF10, 0xFF5A)) return costs.add_to_all(nats(4));
  }
  add_row(symbol.row.value(), costs);
  float placed = 0;
  if (symbol.kind >= Kind::opening) {
    const Placement& placement = placements[static_cast<int>(symbol.kind) - static_cast<int>(Kind::opening)];
    const std::size_t left_class = neighbour_class(before), right_class = neighbour_class(after);
    if (before != unknown_neighbour) placed += placement.left[left_class];
    if (after != unknown_neighbour) placed += placement.right[right_class];
    if (left_class == 1 && right_class == 1) placed += placement.inside_word;
    // A dash has spaces on both sides or on neither.
    if (symbol.kind == Kind::joiner && left_class + right_class == 1 && code_point != U'\u00A0') placed += 2;
  }
  costs.add_to_all(character_bias + nats(placed));
}

/// What an apostrophe joins is nearly always short on one side: l’homme, we’ll.
bool splits_long_word(std::u32string_view text, std::size_t at) noexcept {
  return at >= 3 && at + 3 < text.size() && std::ranges::all_of(text.substr(at - 3, 3), is_letter, kind_of) &&
         std::ranges::all_of(text.substr(at + 1, 3), is_letter, kind_of);
}

/// Feeds text of any length to `piece_costs`, cutting between words where it can.
class Pieces {
 public:
  explicit Pieces(char32_t before) noexcept : before_(before) {}

  void add(char32_t code_point) noexcept {
    if (size_ == longest_piece || (size_ > longest_piece / 2 && kind_of(code_point) == Kind::blank)) flush(code_point);
    piece_[size_++] = code_point;
  }

  TextCosts finish(char32_t after) noexcept {
    if (size_ > 0) flush(after);
    return total_;
  }

 private:
  void flush(char32_t after) noexcept {
    const Costs costs = piece_costs({piece_.data(), size_}, before_, after);
    for (Language i = 0; i < language_count; ++i) total_.by_language[i] += costs.by_language[i];
    before_ = piece_[std::exchange(size_, 0) - 1];
  }

  TextCosts total_;
  std::array<char32_t, longest_piece> piece_{};
  std::size_t size_ = 0;
  char32_t before_;
};

}  // namespace

void prefetch_plain_words(std::string_view bytes) noexcept {
  std::uint64_t history = edge;
  for (const char byte : bytes) {
    if (is_alpha(byte)) {
      fetch(history = history << 16 | static_cast<std::uint8_t>(byte | 0x20));
    } else if (history != edge) {
      fetch(std::exchange(history, edge) << 16 | edge);
    }
  }
}

Kind kind_of(char32_t code_point) noexcept { return character(representative(code_point)).kind; }

Costs piece_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  const auto may_be_letter = [](char32_t neighbour) {
    return neighbour == unknown_neighbour || is_letter(kind_of(neighbour));
  };
  Costs costs = Costs::zero();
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
    costs.add(word_costs(text.substr(start, end - start), start == 0 && may_be_letter(before),
                         end == text.size() && may_be_letter(after)));
  }

  return costs;
}

TextCosts text_costs(std::u32string_view text, char32_t before, char32_t after) noexcept {
  Pieces pieces(before);
  for (const char32_t code_point : text) pieces.add(code_point);
  return pieces.finish(after);
}

TextCosts text_costs(std::string_view text, char32_t before, char32_t after) noexcept {
  Pieces pieces(before);
  while (!text.empty()) pieces.add(take_code_point(text));
  return pieces.finish(after);
}

std::optional<Language> find_language(std::string_view tag) noexcept {
  std::string_view primary = take_until(tag, "-_.@");
  if (primary.empty()) return std::nullopt;
  if (equals_any_case(primary, "zh")) {
    primary = "zh-Hans";
    while (!tag.empty()) {
      tag.remove_prefix(1);
      const std::string_view part = take_until(tag, "-_.@");
      if (equals_any_case(part, "Hans")) break;
      for (const std::string_view traditional : {"Hant", "TW", "HK", "MO"}) {
        if (equals_any_case(part, traditional)) primary = "zh-Hant";
      }
    }
  }
  constexpr char synonyms[][2][3] = {{"nb", "no"}, {"nn", "no"}, {"iw", "he"}, {"mo", "ro"}, {"sh", "hr"}};
  for (const auto& [other, known] : synonyms) {
    if (equals_any_case(primary, other)) primary = known;
  }
  for (Language language = 0; language < language_count; ++language) {
    if (equals_any_case(primary, language_tags[language])) return language;
  }
  return std::nullopt;
}

}  // namespace charsift::model
