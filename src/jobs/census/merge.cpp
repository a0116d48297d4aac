#include <algorithm>
#include <map>
#include <optional>

#include "base/utf8.hpp"
#include "jobs/census/counter.hpp"
#include "jobs/mapping/repertoire.hpp"
#include "text/escape/reference.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::census {
namespace {

std::optional<Suspicion> suspect(char32_t character, const unicode::Properties& properties) {
  if (in_range(character, 0x80, 0x9F)) return Suspicion::c1_control;
  if (character == 0x7F || (character < 0x20 && !escaping::is_xml_character(character))) return Suspicion::control;
  if (character == replacement_character) return Suspicion::replacement_character;
  if (properties.bidi_control) return Suspicion::bidi_control;
  if (properties.ignorable) return Suspicion::invisible;
  if (properties.private_use) return Suspicion::private_use;
  if (properties.noncharacter) return Suspicion::noncharacter;
  if (properties.letter_variant) return Suspicion::compatibility;
  return std::nullopt;
}

void add_counts(Counts& sum, const Counts& more) {
  if (sum.files == 0 || more.first < sum.first) {
    sum.first = more.first;
    sum.words_around = more.words_around;
  }
  sum.total += more.total;
  sum.numeric += more.numeric;
  sum.named += more.named;
  sum.files += more.files;
}

}  // namespace

Census Counter::merge(std::span<const Counter> counters, std::vector<std::string> paths, Encoding target) {
  Census census{.paths = std::move(paths), .target = target};
  std::map<char32_t, Counts> sums;
  std::map<PassageKey, Passage> passages;
  for (const Counter& counter : counters) {
    census.files += counter.files_;
    counter.entries_.for_each([&](char32_t character, const Entry& entry) {
      if (entry.counts.files > 0) add_counts(sums[character], entry.counts);
      if (entry.counts.files > 0 || entry.composed > 0) census.to_map[character] += entry.counts.total + entry.composed;
    });
    for (const auto& [key, passage] : counter.passages_) {
      const auto [sum, is_new] = passages.try_emplace(key, passage);
      if (is_new) continue;
      const std::uint64_t count = sum->second.count + passage.count;
      if (passage.first < sum->second.first) sum->second = passage;
      sum->second.count = count;
    }
  }

  const mapping::Repertoire repertoire(target);
  for (const auto& [character, counts] : sums) {
    const unicode::Properties properties = unicode::properties(character);
    census.characters.push_back(
        {character, unicode::character_name(character), properties.script, counts, repertoire.holds(character)});
    if (const auto own = suspect(character, properties)) census.characters.back().suspicions.push_back(*own);
  }
  for (auto& [key, passage] : passages) {
    Character& owner = *std::ranges::lower_bound(census.characters, passage.character, {}, &Character::code_point);
    if (std::ranges::count(owner.suspicions, passage.suspicion) == 0) owner.suspicions.push_back(passage.suspicion);
    owner.passages.push_back(std::move(passage));
  }
  for (Character& character : census.characters) {
    std::ranges::stable_sort(character.passages, std::greater{}, &Passage::count);
  }
  return census;
}

}  // namespace charsift::census
