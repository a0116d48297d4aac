#include "text/restore/original/aligner.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "base/simd/scan.hpp"
#include "text/restore/original/unit_match.hpp"
#include "text/restore/original/view.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

using Entry = Restorations::Entry;

/// What a line needs where it stands in place of the old one, and where it has been searched for.
constexpr int support_in_place = 0, support_elsewhere = 6;
/// Stands for a unit that has been restored, so that it matches nothing else.
constexpr char32_t restored_unit = 0x300000;

/// The one that explains most of the damaged lines and words in a sample of the original.
Misreading find_misreading(const ViewedText& now, std::span<const Line> lines, std::string_view original, MarkForm form,
                           Encoding encoding) {
  constexpr std::size_t sample_size = 256 << 10;
  const auto for_each_sign = [](const ViewedText& text, const Line& line, auto visit) {
    if (line.damage_key == 0) return;
    visit(line.damage_key);
    View view;
    text.add_units(line.begin, line.end, view);
    for (const ViewedWord& word : words_of(view.units)) {
      if (word.is_damaged) visit(word.hash);
    }
  };
  std::unordered_set<std::uint64_t> signs;
  for (std::size_t i = 0; i < lines.size() && signs.size() < sample_size; ++i) {
    for_each_sign(now, lines[i], [&](std::uint64_t sign) { signs.insert(sign); });
  }
  const std::size_t start = original.substr(0, simd::ascii_prefix(original)).find_last_of("\r\n") + 1;
  std::pair<std::ptrdiff_t, Misreading> best{PTRDIFF_MIN, Misreading::utf8};
  for (const Misreading misreading : all_misreadings) {
    const ViewedText old(original, form, encoding, misreading);
    std::ptrdiff_t score = 0;
    for (const Line& line : lines_of(old, start, simd::ascii_prefix(original) + sample_size)) {
      for_each_sign(old, line, [&](std::uint64_t sign) { score += signs.contains(sign) ? 1 : 0; });
    }
    // UTF-8 that is read as UTF-8 loses nothing, so its lines fit only those that are not damaged.
    const bool is_harmless = encoding == Encoding::utf_8 && form != MarkForm::question_mark &&
                             (misreading <= Misreading::utf8_by_byte || misreading == Misreading::utf8_by_run);
    if (score > best.first && !is_harmless) best = {score, misreading};
  }
  return best.second;
}

/// Each short run of words that has a damaged one.
template <typename Visit>
void for_each_clue(std::u32string_view units, Visit visit) {
  const std::vector<ViewedWord> words = words_of(units);
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::uint64_t hash = 0;
    bool is_damaged = false;
    // Where only the lengths of the words are left, it takes several to tell a line.
    for (std::size_t size = 1; size <= 5 && first + size <= words.size(); ++size) {
      hash = hash_step(hash, words[first + size - 1].hash);
      is_damaged |= words[first + size - 1].is_damaged;
      if (is_damaged && size != 4) visit(static_cast<std::uint32_t>(hash));
    }
  }
}

/// Matches whole lines first, then lines with the same damaged words, then what stands between those, and last
/// searches for the lines that were both edited and moved.
class Aligner {
 public:
  Aligner(std::string_view damaged, std::string_view original, Encoding encoding)
      : form_(mark_form_of(damaged)),
        now_(damaged, form_),
        lines_(lines_of(now_, 0, SIZE_MAX)),
        old_(original, form_, encoding, find_misreading(now_, lines_, original, form_, encoding)),
        old_lines_(lines_of(old_, 0, SIZE_MAX)),
        is_used_(old_lines_.size()),
        is_done_(lines_.size()) {}

  Restorations run() {
    match_whole_lines();
    match_by_damaged_words();
    match_repeated_lines(false);
    for (std::size_t begin = 0, end = 0; begin < lines_.size(); begin = end + 1) {
      for (end = begin; end < lines_.size() && matches_[end] == no_match;) ++end;
      align_between_matches(begin, end);
    }
    match_repeated_lines(true);
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (needs_work(line)) search_for(line);
    }
    std::ranges::sort(found_.entries, {}, &Entry::begin);
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool needs_work(std::size_t line) const { return lines_[line].damage_key != 0 && !is_done_[line]; }

  [[nodiscard]] std::uint64_t text_of(const Line& old) const noexcept {
    return std::hash<std::string_view>{}(old_.bytes().substr(old.begin, old.end - old.begin));
  }

  /// The lines follow each other with a space for each line end, which an edit may have moved.
  static void append(const ViewedText& text, const Line& line, View& view) {
    if (!view.units.empty() && view.bytes.back().end != line.begin) view.add(' ', line.begin, line.begin);
    text.add_units(line.begin, line.end, view);
  }

  void load_old(std::span<const std::uint32_t> numbers) {
    old_view_.clear();
    characters_.clear();
    for (const std::uint32_t number : numbers) {
      append(old_, old_lines_[number], old_view_);
      old_.add_characters(old_lines_[number].begin, old_lines_[number].end, characters_);
    }
  }

  /// The characters of the loaded old lines, beyond ASCII, all of whose units are matched in a row.
  [[nodiscard]] std::vector<Entry> whole_characters(const UnitMatches& matches) const {
    std::vector<Entry> entries;
    auto character = characters_.bytes.begin();
    const auto last = characters_.bytes.end();
    for (std::size_t unit = 0; unit < matches.size(); ++unit) {
      if (matches[unit] == no_match || is_ascii(view_.units[unit])) continue;
      const std::uint32_t begin = old_view_.bytes[matches[unit]].begin;
      if (character == last || character->begin != begin) {
        character = std::ranges::lower_bound(characters_.bytes, begin, {}, &View::Bytes::begin);
      }
      if (character == last || character->begin != begin) continue;
      // A unit can reach across two characters, and a character across several units.
      for (std::size_t end = unit; character != last;) {
        const std::uint32_t old_end = old_view_.bytes[matches[end]].end;
        if (character->end < old_end) {
          ++character;
        } else if (character->end == old_end) {
          entries.push_back({view_.bytes[unit].begin, view_.bytes[end].end, begin, (character++)->end});
          unit = end;
          break;
        } else if (end + 1 < matches.size() && matches[end + 1] == matches[end] + 1) {
          ++end;
        } else {
          break;
        }
      }
    }
    return entries;
  }

  void keep(const Entry& entry) {
    Entry* last = found_.entries.empty() ? nullptr : &found_.entries.back();
    if (last == nullptr || last->end != entry.begin || last->old_end != entry.old_begin)
      return found_.entries.push_back(entry);
    last->end = entry.end;
    last->old_end = entry.old_end;
  }

  /// For two lines with the same damaged words.
  void restore_words(std::size_t line, std::uint32_t old_line) {
    view_.clear();
    append(now_, lines_[line], view_);
    load_old({&old_line, 1});
    std::vector<ViewedWord> words = words_of(view_.units), old_words = words_of(old_view_.units);
    for (auto* each : {&words, &old_words})
      std::erase_if(*each, [](const ViewedWord& word) { return !word.is_damaged; });
    const auto units_in = [](const View& view) {
      return [&view](const ViewedWord& word) {
        return std::u32string_view(view.units).substr(word.begin, word.end - word.begin);
      };
    };
    if (!std::ranges::equal(words, old_words, {}, units_in(view_), units_in(old_view_))) return;
    UnitMatches matches(view_.units.size(), no_match);
    for (std::size_t i = 0; i < words.size(); ++i) {
      for (std::size_t unit = words[i].begin; unit < words[i].end; ++unit) {
        matches[unit] = static_cast<std::uint32_t>(old_words[i].begin + unit - words[i].begin);
      }
    }
    for (const Entry& entry : whole_characters(matches)) keep(entry);
    is_done_[line] = true;
  }

  void match(std::size_t line, std::uint32_t old_line) {
    matches_[line] = old_line;
    is_used_[old_line] = true;
    if (needs_work(line)) restore_words(line, old_line);
  }

  void match_whole_lines() {
    std::vector<OldLine> old;
    std::vector<std::uint64_t> keys;
    old.reserve(old_lines_.size());
    keys.reserve(lines_.size());
    for (const Line& line : old_lines_) old.push_back({line.key, text_of(line)});
    for (const Line& line : lines_) keys.push_back(line.key);
    matches_ = match_lines(old, keys);
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (matches_[line] != no_match) match(line, matches_[line]);
    }
  }

  /// Whether its damaged words would hardly stand in another line by chance.
  bool has_telling_damage(const Line& line) {
    view_.clear();
    append(now_, line, view_);
    std::size_t signs = 0;
    for (const ViewedWord& word : words_of(view_.units)) {
      const std::u32string_view units = std::u32string_view(view_.units).substr(word.begin, word.end - word.begin);
      if (word.is_damaged) signs += 1 + units.size() - static_cast<std::size_t>(std::ranges::count(units, mark));
    }
    return signs >= 5;
  }

  void match_by_damaged_words() {
    std::vector<OldLine> old;
    std::vector<std::uint64_t> keys;
    std::vector<std::uint32_t> old_numbers, numbers;
    for (std::uint32_t i = 0; i < old_lines_.size(); ++i) {
      if (is_used_[i] || old_lines_[i].damage_key == 0) continue;
      old.push_back({old_lines_[i].damage_key, text_of(old_lines_[i])});
      old_numbers.push_back(i);
    }
    for (std::uint32_t i = 0; i < lines_.size(); ++i) {
      if (needs_work(i)) keys.push_back(lines_[i].damage_key), numbers.push_back(i);
    }
    const std::vector<std::uint32_t> matches = match_lines(old, keys);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (matches[i] == no_match) continue;
      // It has a neighbour on each side that keeps in step with it, or the end of both lists.
      const bool is_in_step = (i > 0 ? matches[i - 1] + 1 == matches[i] && matches[i] > 0 : matches[i] == 0) &&
                              (i + 1 < matches.size() ? matches[i + 1] : old.size()) == matches[i] + 1 &&
                              keys.size() > 2;
      if (is_in_step || has_telling_damage(lines_[numbers[i]])) match(numbers[i], old_numbers[matches[i]]);
    }
  }

  /// Lines whose place is unknown but does not matter, since all the old ones that look like them have the same text.
  /// With `are_copies`, that includes old lines which have their match already.
  void match_repeated_lines(bool are_copies) {
    std::unordered_map<std::uint64_t, std::optional<std::uint32_t>> old_by_key;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (needs_work(line) && !partly_restored_.contains(line)) old_by_key[lines_[line].key];
    }
    for (std::uint32_t i = 0; i < old_lines_.size() && !old_by_key.empty(); ++i) {
      const auto wanted = is_used_[i] && !are_copies ? old_by_key.end() : old_by_key.find(old_lines_[i].key);
      if (wanted == old_by_key.end()) continue;
      if (!wanted->second) wanted->second = i;
      if (text_of(old_lines_[*wanted->second]) != text_of(old_lines_[i])) old_by_key.erase(wanted);
    }
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      const auto old =
          needs_work(line) && !partly_restored_.contains(line) ? old_by_key.find(lines_[line].key) : old_by_key.end();
      if (old == old_by_key.end() || !old->second) continue;
      if (!are_copies || has_telling_damage(lines_[line])) restore_words(line, *old->second);
    }
  }

  /// Keeps what both extremes agree on, and marks those units of `view_` as restored.
  void keep_agreed(const Alignment& alignment) {
    const auto bytes_of = [this](const Entry& entry) {
      return old_.bytes().substr(entry.old_begin, entry.old_end - entry.old_begin);
    };
    const std::vector<Entry> others = whole_characters(alignment.latest);
    for (const Entry& entry : whole_characters(alignment.earliest)) {
      const auto other = std::ranges::lower_bound(others, entry.begin, {}, &Entry::begin);
      if (other == others.end() || other->begin != entry.begin || other->end != entry.end ||
          bytes_of(*other) != bytes_of(entry))
        continue;
      keep(entry);
      auto unit = std::ranges::upper_bound(view_.bytes, entry.begin, {}, &View::Bytes::end);
      for (; unit != view_.bytes.end() && unit->begin < entry.end; ++unit)
        view_.units[unit - view_.bytes.begin()] = restored_unit;
    }
  }

  void align_between_matches(std::size_t begin, std::size_t end) {
    bool is_wanted = false;
    for (std::size_t line = begin; line < end; ++line) is_wanted |= needs_work(line);
    if (!is_wanted) return;
    const std::size_t most_bytes = most_aligned_pairs / (1 + (lines_[end - 1].end - lines_[begin].begin) / 3);
    // The old lines without a match, behind that of the line before and in front of that of the line behind.
    std::vector<std::uint32_t> numbers;
    std::size_t bytes = 0;
    const auto is_free = [&](std::size_t old) {
      return old < old_lines_.size() && !is_used_[old] && bytes <= most_bytes;
    };
    const auto take = [&](std::size_t old) {
      numbers.push_back(static_cast<std::uint32_t>(old));
      bytes += old_lines_[old].end - old_lines_[old].begin + 1;
    };
    const std::size_t first = begin > 0 ? matches_[begin - 1] + 1 : 0;
    for (std::size_t old = first; is_free(old); ++old) take(old);
    const std::size_t count = numbers.size();
    for (std::size_t old = (end < lines_.size() ? matches_[end] : old_lines_.size()) - 1;
         is_free(old) && old - first >= count; --old)
      take(old);
    std::reverse(numbers.begin() + static_cast<std::ptrdiff_t>(count), numbers.end());
    if (bytes > most_bytes || numbers.empty()) return;

    load_old(numbers);
    view_.clear();
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t line = begin; line < end; ++line) {
      const std::size_t size = view_.units.size();
      append(now_, lines_[line], view_);
      places.emplace_back(size, view_.units.size());
    }
    if (std::uint64_t{view_.units.size()} * old_view_.units.size() > most_aligned_pairs) return;
    Alignment alignment = align(old_view_.units, view_.units);
    for (std::size_t line = begin; line < end; ++line) {
      for (UnitMatches* matches : {&alignment.earliest, &alignment.latest}) {
        const auto [from, to] = places[line - begin];
        drop_chance_matches(old_view_.units, view_.units, from, to, support_in_place, *matches);
        if (!needs_work(line)) std::ranges::fill(std::span(*matches).subspan(from, to - from), no_match);
      }
    }
    keep_agreed(alignment);
    for (std::size_t line = begin; line < end; ++line) {
      const auto [from, to] = places[line - begin];
      std::u32string units = view_.units.substr(from, to - from);
      if (!is_one_of(restored_unit, units)) continue;
      if (is_one_of(mark, units)) {
        partly_restored_[line] = std::move(units);
      } else {
        is_done_[line] = true;
      }
    }
  }

  void index_clues() {
    // A copy of a line that is still there is searched for only in an original of moderate size.
    const bool takes_all = old_.bytes().size() < 4 << 20;
    View view;
    for (std::uint32_t i = 0; i < old_lines_.size(); ++i) {
      if (old_lines_[i].damage_key == 0 || (is_used_[i] && !takes_all)) continue;
      view.clear();
      append(old_, old_lines_[i], view);
      for_each_clue(view.units, [&](std::uint32_t clue) { clues_.emplace_back(clue, i); });
    }
    clues_.emplace_back(UINT32_MAX, no_match);
    std::ranges::sort(clues_);
  }

  /// The old lines that share the most rare clues with `view_`.
  [[nodiscard]] std::vector<std::uint32_t> likeliest_lines() const {
    constexpr std::size_t most_lines_of_a_clue = 24, most_lines = 3;
    std::map<std::uint32_t, double> votes;
    for_each_clue(view_.units, [&](std::uint32_t clue) {
      const auto lines = std::ranges::equal_range(clues_, clue, {}, &Clue::first);
      if (lines.size() > most_lines_of_a_clue || clue == UINT32_MAX) return;
      for (const Clue& each : lines)
        votes[each.second] += (is_used_[each.second] ? 0.5 : 1) / static_cast<double>(lines.size());
    });
    std::vector<std::uint32_t> lines;
    lines.reserve(votes.size());
    for (const auto& [line, vote] : votes) lines.push_back(line);
    std::ranges::stable_sort(lines, std::greater{}, [&votes](std::uint32_t line) { return votes[line]; });
    lines.resize(std::min(lines.size(), most_lines));
    return lines;
  }

  /// Loads that line and its neighbours without a match, since an edit may have moved the line ends.
  bool load_around(std::uint32_t middle) {
    std::vector<std::uint32_t> numbers;
    for (const std::uint32_t old : {middle - 1, middle, middle + 1}) {
      if (old == middle || (old < old_lines_.size() && !is_used_[old])) numbers.push_back(old);
    }
    std::uint64_t bytes = 0;
    for (const std::uint32_t old : numbers) bytes += old_lines_[old].end - old_lines_[old].begin + 1;
    if (bytes * view_.units.size() > most_aligned_pairs) return false;
    load_old(numbers);
    return true;
  }

  /// Returns whether it restored anything.
  bool search_once() {
    std::optional<Alignment> best;
    std::uint32_t best_line = 0;
    bool has_rival = false;
    const auto text_at = [this](const Alignment& alignment) {
      std::string text;
      for (const Entry& entry : whole_characters(alignment.earliest))
        text += old_.bytes().substr(entry.old_begin, entry.old_end - entry.old_begin);
      return text;
    };
    std::string best_text;
    for (const std::uint32_t line : likeliest_lines()) {
      if (!load_around(line)) continue;
      Alignment alignment = align(old_view_.units, view_.units);
      alignment.score += is_used_[line] ? 0 : 1;
      if (best && alignment.score <= best->score) {
        has_rival |= alignment.score == best->score && text_at(alignment) != best_text;
        continue;
      }
      best_text = text_at(alignment);
      best = std::move(alignment);
      best_line = line;
      has_rival = false;
    }
    if (!best || has_rival) return false;
    load_around(best_line);
    for (UnitMatches* matches : {&best->earliest, &best->latest}) {
      drop_chance_matches(old_view_.units, view_.units, 0, view_.units.size(), support_elsewhere, *matches);
    }
    const auto restored = std::ranges::count(view_.units, restored_unit);
    keep_agreed(*best);
    return std::ranges::count(view_.units, restored_unit) > restored;
  }

  void search_for(std::size_t line) {
    view_.clear();
    append(now_, lines_[line], view_);
    if (const auto partly = partly_restored_.find(line); partly != partly_restored_.end()) {
      view_.units = partly->second.substr(partly->second.size() - view_.units.size());
    }
    // A line can be put together from several.
    for (int round = 0; round < 4 && is_one_of(mark, view_.units); ++round) {
      if (clues_.empty()) index_clues();
      if (!search_once()) break;
    }
    const std::u32string_view units = view_.units;
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      if (units[unit] != mark || (unit > 0 && units[unit - 1] == mark)) continue;
      const bool goes_on = unit + 1 < units.size() && (units[unit + 1] == mark || is_ascii_letter(units[unit + 1]));
      if (form_ != MarkForm::question_mark || goes_on) found_.unaligned.push_back(view_.bytes[unit].begin);
    }
  }

  using Clue = std::pair<std::uint32_t, std::uint32_t>;  // With its old line.

  MarkForm form_;
  ViewedText now_;
  std::vector<Line> lines_;
  ViewedText old_;
  std::vector<Line> old_lines_;
  std::vector<std::uint32_t> matches_;
  std::vector<bool> is_used_, is_done_;
  std::unordered_map<std::size_t, std::u32string> partly_restored_;  // The units of such lines.
  std::vector<Clue> clues_;                                          // Sorted.
  View view_, old_view_, characters_;                                // What is being compared.
  Restorations found_;
};

}  // namespace

Restorations align_with_original(std::string_view damaged, std::string_view original, Encoding encoding) {
  return Aligner(damaged, original, encoding).run();
}

}  // namespace charsift::restore
