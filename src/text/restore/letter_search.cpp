#include "text/restore/letter_search.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "base/tables/indexes.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr std::size_t context_size = 4, beam_size = 6, most_letters_tried = 24;
constexpr Cost beam_width = 5, unseen_letter_cost = 14, shared_mark_cost = 1;
constexpr char16_t word_edge = ' ';

/// The last letters of a word so far, the latest first, as far as the model has them as a context.
struct LetterContext {
  std::array<char16_t, context_size> letters{};
  std::array<std::int8_t, context_size> backoffs{};
  std::size_t size = 0;

  friend bool operator==(const LetterContext&, const LetterContext&) = default;

  Cost advance(const Language& language, char16_t letter) noexcept {
    LetterContext next;
    int eighths = static_cast<int>(unseen_letter_cost * 8);
    std::size_t found = 0;
    for (std::uint64_t key = 0; found <= size; ++found) {
      const char16_t further = found == 0 ? letter : letters[found - 1];
      const char* gram = language.grams.find(key = hash_step(key, further));
      if (gram == nullptr) break;
      eighths = static_cast<std::uint8_t>(gram[0]);
      if (found < context_size)
        next.letters[found] = further, next.backoffs[next.size++] = static_cast<std::int8_t>(gram[1]);
    }
    for (std::size_t i = std::max<std::size_t>(found, 1) - 1; i < size; ++i) eighths += backoffs[i];
    *this = next;
    return static_cast<Cost>(eighths) / 8;
  }
};

/// The start of a word. Its earlier letters are found through `parent`.
struct Prefix {
  LetterContext context;
  Cost cost = 0;
  std::uint32_t parent = 0;
  char16_t letter = 0;
};

class LetterSearch {
 public:
  LetterSearch(const Language& language, std::u32string_view pattern, Loss loss, std::span<const LetterHint> hints)
      : language_(language), pattern_(pattern), loss_(loss), hints_(hints) {
    prefixes_.reserve(512);
    prefixes_.emplace_back().context.advance(language, word_edge);
    beams_[0].add(0, prefixes_);
  }

  std::vector<SearchedWord> run() {
    for (std::size_t at = 0; at <= pattern_.size(); ++at) {
      const Beam& beam = beams_[at];
      if (at < pattern_.size() && pattern_[at] == mark) apply_hints(at);
      for (std::size_t i = 0; i < beam.size && prefixes_[beam.members[i]].cost < beam.best + beam_width; ++i) {
        if (at < pattern_.size() && pattern_[at] == mark) {
          try_letters(beam.members[i], at);
        } else {
          extend(beam.members[i], at < pattern_.size() ? static_cast<char16_t>(pattern_[at]) : word_edge, at + 1, 0);
        }
      }
    }
    std::vector<SearchedWord> words;
    const Beam& ends = beams_[pattern_.size() + 1];
    for (std::size_t i = 0; i < ends.size; ++i) {
      SearchedWord& word = words.emplace_back(SearchedWord{{}, prefixes_[ends.members[i]].cost});
      for (std::uint32_t at = prefixes_[ends.members[i]].parent; at != 0; at = prefixes_[at].parent) {
        word.letters += prefixes_[at].letter;
      }
      std::ranges::reverse(word.letters);
    }
    return words;
  }

 private:
  /// The best prefixes that end at one place, in order.
  struct Beam {
    std::array<std::uint32_t, beam_size> members;
    std::size_t size = 0;
    Cost best = impossible;

    void add(std::uint32_t prefix, const std::vector<Prefix>& all) noexcept {
      const Cost cost = all[prefix].cost;
      if (size == beam_size && cost >= all[members.back()].cost) return;
      std::size_t place = size < beam_size ? size++ : beam_size - 1;
      for (; place > 0 && all[members[place - 1]].cost > cost; --place) members[place] = members[place - 1];
      members[place] = prefix;
      best = std::min(best, cost);
    }
  };

  /// Returns the longer prefix, or 0 if it is hopeless.
  std::uint32_t extend(std::uint32_t parent, char16_t letter, std::size_t end, Cost more) {
    Prefix next{prefixes_[parent].context, prefixes_[parent].cost + more, parent, letter};
    if (next.cost >= beams_[end].best + beam_width) return 0;
    // A few letters behind a mark, all the prefixes have the same context.
    if (letter != latest_letter_ || next.context != latest_from_) {
      latest_letter_ = letter;
      latest_to_ = latest_from_ = next.context;
      latest_cost_ = latest_to_.advance(language_, letter);
    }
    next.context = latest_to_;
    next.cost += latest_cost_;
    if (next.cost >= beams_[end].best + beam_width) return 0;
    prefixes_.push_back(next);
    const auto number = static_cast<std::uint32_t>(prefixes_.size() - 1);
    beams_[end].add(number, prefixes_);
    return number;
  }

  void apply_hints(std::size_t at) noexcept {
    weights_.fill(0);
    for (const LetterHint& hint : hints_) {
      const std::size_t number = hint.index == at ? language_.letters.find(hint.letter) : most_letters_tried;
      if (number < most_letters_tried) weights_[number] = std::max(weights_[number], hint.weight);
    }
    // The best hint makes the word a little likelier as a whole.
    const Cost best = std::ranges::max(weights_);
    for (Cost& weight : weights_) weight -= best * 0.7F;
  }

  void try_letters(std::uint32_t parent, std::size_t at) {
    const std::u16string_view letters = std::u16string_view(language_.letters).substr(0, most_letters_tried);
    for (std::size_t number = 0; number < letters.size(); ++number) {
      const char16_t letter = letters[number];
      const std::size_t marks = loss_ == Loss::byte ? utf8_size(letter) : 1;
      if (pattern_.substr(at, marks) != std::u32string_view(U"\uFFFD\uFFFD\uFFFD", marks)) continue;
      const std::uint32_t longer = extend(parent, letter, at + marks, -weights_[number]);
      if (longer == 0 || loss_ != Loss::sequence) continue;
      for (const char16_t second : letters) {
        if (can_share_mark(letter, second)) extend(longer, second, at + 1, shared_mark_cost);
      }
    }
  }

  const Language& language_;
  std::u32string_view pattern_;
  Loss loss_;
  std::span<const LetterHint> hints_;
  std::array<Cost, most_letters_tried> weights_{};  // For the mark at hand.
  std::vector<Prefix> prefixes_;
  LetterContext latest_from_, latest_to_;
  char16_t latest_letter_ = 0;
  Cost latest_cost_ = 0;
  std::array<Beam, longest_word + 2> beams_;
};

}  // namespace

bool can_share_mark(char32_t first, char32_t second) noexcept {
  constexpr char32_t end = 0x180;
  struct Roles {
    std::bitset<end> leads, trails;
  };
  static const Roles roles = [] {
    Roles found;
    for (const Encoding encoding : {Encoding::windows_1250, Encoding::iso_8859_2}) {
      const index::SingleByte& upper = index::single_byte(encoding);
      for (std::uint32_t byte = 0x80; byte <= 0xF4; ++byte) {
        // After a lead of two bytes, a trail would make a whole character.
        const char32_t c = upper[byte - 0x80];
        if (c < end && (byte < 0xC0 || byte >= 0xE0)) (byte < 0xC0 ? found.trails : found.leads).set(c);
      }
    }
    return found;
  }();
  return first < end && second < end && roles.trails[second] && roles.leads[first];
}

std::vector<SearchedWord> search_letters(const Language& language, std::u32string_view pattern, Loss loss,
                                         std::span<const LetterHint> hints) {
  return pattern.size() <= longest_word ? LetterSearch(language, pattern, loss, hints).run()
                                        : std::vector<SearchedWord>{};
}

Cost cost_of_remaining_letters(const Language& language, std::u32string_view pattern) noexcept {
  LetterContext context;
  context.advance(language, word_edge);
  Cost cost = 0;
  for (const char32_t c : pattern) {
    if (c == mark) {
      context = {};
    } else {
      cost += context.advance(language, static_cast<char16_t>(c));
    }
  }
  return cost + context.advance(language, word_edge);
}

}  // namespace charsift::restore
