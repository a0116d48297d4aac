#include "text/detect/ebcdic.hpp"

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "base/tables/indexes.hpp"
#include "text/detect/hints.hpp"
#include "text/detect/letter_count.hpp"
#include "text/detect/survey.hpp"

namespace charsift::detection {
namespace {

using model::nats;
using PageTable = std::array<char16_t, 256>;

constexpr std::size_t ebcdic_head = 240, ebcdic_sample = 4096;

/// The two pages differ only in where they have these.
constexpr std::u16string_view movable_signs = u"[]!|^¢¬";
/// The national pages have their letters in the places of these.
constexpr std::u32string_view national_places = U"[]!|^{}\\~`@#$\"";

bool looks_like_ebcdic(std::string_view head) noexcept {
  // Nearly all other text has a space or two by now, or some markup.
  std::uint8_t spaces = 0, signs = 0;
  for (const char byte : head.substr(0, 64)) {
    spaces = static_cast<std::uint8_t>(spaces + (byte == ' '));
    signs = static_cast<std::uint8_t>(signs + (((byte & 0xE0) == 0x20) & (byte != 0x25)));
  }
  if (spaces > 2 || signs * 32U > head.size()) return false;
  std::uint8_t low = 0, separators = 0, invariant = 0;  // Narrow, so that the loop is vectorized.
  for (const char each : head) {
    const auto byte = static_cast<std::uint8_t>(each);
    const std::uint8_t row = byte >> 4, column = byte & 15;
    const auto count = [](std::uint8_t& total, bool holds) { total = static_cast<std::uint8_t>(total + holds); };
    // The space, digits and commas of ASCII are rare controls here. The & keeps the loop free of branches.
    count(low, ((byte >= 0x20) & (byte < 0x40) & (byte != 0x25)) != 0);
    count(separators,
          ((byte == 0x40) | (byte == 0x6B) | (byte == 0x5E) | (byte == 0x05) | (byte == 0x15) | (byte == 0x25)) != 0);
    count(invariant, ((row >= 8) & (row != 0xB) & (column <= 9)) != 0);
  }
  const std::size_t others = head.size() - separators;
  return head.size() >= 8 && low * 32U <= head.size() && separators > 0 && invariant * 3U >= others * 2;
}

/// With NEL as a line feed, and padding as one blank.
std::u32string read_ebcdic(std::string_view bytes, const PageTable& table) {
  std::u32string text;
  for (const char byte : bytes.substr(0, ebcdic_sample)) {
    char32_t character = table[static_cast<std::uint8_t>(byte)];
    if (character == 0x85 || character == 0) character = '\n';
    if (model::kind_of(character) != model::Kind::blank || text.empty() || text.back() != character) text += character;
  }
  return text;
}

/// What the movable signs cost by their use, which the model does not know: brackets come in pairs, `!` ends a
/// sentence, `|` parts fields, and the rest are rare. Each cost is a rough frequency, and counts eight times at most.
double movable_sign_cost(std::string_view bytes, const PageTable& table) noexcept {
  std::array<int, movable_signs.size()> counts{};
  double cost = 0;
  int open = 0;
  const auto character_at = [&](std::size_t at) { return at < bytes.size() ? table[byte_at(bytes, at)] : u' '; };
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char16_t sign = character_at(at), next = character_at(at + 1), previous = character_at(at - 1);
    if (in_range(byte_at(bytes, at), 0xC1, 0xFF) || model::is_letter(model::kind_of(sign))) continue;
    const std::size_t which = movable_signs.find(sign);
    if (which == movable_signs.npos || ++counts[which] > 8) continue;
    const bool ends_word = next <= ' ' || next == 0x85 || next == '"' || next == u'»' || next == ')' || next == sign;
    if (sign == '[') {
      cost += 4;
      ++open;
    } else if (sign == ']') {
      cost += open > 0 ? 0 : 9;
      open = std::max(open - 1, 0);
    } else if (sign == '!') {
      cost += ends_word && previous != ' ' ? 2 : ends_word || next == '=' || previous == '<' || previous == '#' ? 4 : 7;
    } else if (sign == '|') {
      cost += ends_word && previous != ' ' && counts[which] == 1 ? 7 : 3.5;
    } else {
      cost += sign == '^' || next == '=' ? 7 : 9;
    }
  }
  return cost;
}

Misfit ebcdic_misfit(std::u32string_view text, const model::Costs& language_costs, Encoding encoding) {
  constexpr std::size_t most_words = 32;
  const auto is_variant = [](char32_t c) { return !is_ascii(c) || national_places.find(c) != national_places.npos; };
  const auto is_in_word = [&](char32_t c) { return is_variant(c) || model::is_letter(model::kind_of(c)); };
  std::vector<SampleWord> words;
  std::u32string present;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && end - start < model::longest_piece && is_in_word(text[end]);) ++end;
    const std::u32string_view word = text.substr(start, end - start);
    for (const char32_t character : word) {
      if (is_variant(character) && present.find(character) == present.npos) present += character;
    }
    if (words.size() < most_words && std::ranges::any_of(word, is_variant) &&
        std::ranges::find(words, word, &SampleWord::text) == words.end()) {
      words.push_back({std::u32string(word)});
    }
  }
  return measure_misfit(words, language_costs, encoding, present);
}

}  // namespace

std::optional<Ranking> rank_ebcdic(std::string_view bytes, const DetectOptions& options) {
  // The window may start with a long stretch of padding.
  bytes.remove_prefix(std::max<std::size_t>(next_high_byte(bytes, 0), 16) - 16);
  if (!looks_like_ebcdic(bytes.substr(0, ebcdic_head))) return std::nullopt;

  Ranking ranking;
  for (const Encoding encoding : {Encoding::ibm037, Encoding::ibm500}) {
    if (!allowed_name(encoding, options)) continue;
    // IBM037 is the commoner. A power of e stands in for the confidence until both are known.
    const double cost = movable_sign_cost(bytes, index::code_points(encoding)) + (encoding == Encoding::ibm500 ? 1 : 0);
    ranking.candidates.push_back({.encoding = encoding, .confidence = std::exp(-cost)});
  }
  std::vector<Candidate>& candidates = ranking.candidates;
  if (candidates.empty()) return std::nullopt;
  if (candidates[0].confidence == 1) candidates.resize(1);  // There is no movable sign, so both give the same text.
  std::ranges::sort(candidates, std::greater{}, &Candidate::confidence);

  const std::u32string text = read_ebcdic(bytes, index::code_points(candidates[0].encoding));
  const std::u32string_view head = std::u32string_view(text).substr(0, ebcdic_head);
  const model::TextCosts costs = model::text_costs(head, model::unknown_neighbour, model::unknown_neighbour);
  ranking.cost_per_byte = static_cast<double>(costs.best()) / static_cast<double>(nats(1) * head.size());
  model::Costs language_costs = hint_costs(options);
  for (model::Language i = 0; i < model::common_language_count; ++i) {
    const auto behind = static_cast<int>(std::min<std::int64_t>(costs.by_language[i] - costs.best(), nats(40)));
    language_costs.by_language[i] = static_cast<std::int16_t>(language_costs.by_language[i] + behind);
  }
  LetterCount letters;
  letters.add(head);
  const double all_odds = candidates[0].confidence + (candidates.size() > 1 ? candidates[1].confidence : 0);
  for (Candidate& candidate : candidates) {
    candidate.confidence /= all_odds;
    if (letters.shows_language()) candidate.language = model::language_tags[language_costs.best_language()];
  }
  ranking.misfit = ebcdic_misfit(text, language_costs, candidates[0].encoding);
  return ranking;
}

}  // namespace charsift::detection
