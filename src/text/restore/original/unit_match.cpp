#include "text/restore/original/unit_match.hpp"

#include <algorithm>

#include "text/restore/original/view.hpp"
#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

constexpr int edit_edge_cost = 3, never = -10'000;

constexpr int gain_of(char32_t unit) noexcept { return is_ascii(unit) ? 2 : unit == mark ? 3 : 6; }

/// For each place between two units, and for the ends: what an edit costs more if it starts or ends there.
std::vector<int> edge_costs(std::u32string_view units) {
  std::vector<int> costs(units.size() + 1);
  for (std::size_t i = 1; i < units.size(); ++i) {
    if (is_word_unit(units[i - 1]) && is_word_unit(units[i]))
      costs[i] = units[i - 1] == mark && units[i] == mark ? 3 : 1;
  }
  return costs;
}

/// Calls `visit(i, j, score)` for each pair of equal units, with the best score of an alignment that ends in that pair.
/// Returns the best score of the whole.
template <typename Visit>
int score_pairs(std::u32string_view old, std::u32string_view now, Visit visit) {
  const std::vector<int> old_edges = edge_costs(old), new_edges = edge_costs(now);
  // By the size of the new prefix, for the old prefix so far: ending in a pair, and ending in an edit.
  std::vector<int> paired(now.size() + 1, never), edited(now.size() + 1, -edit_edge_cost);
  for (std::size_t i = 0; i < old.size(); ++i) {
    const int gain = gain_of(old[i]), start_cost = edit_edge_cost + old_edges[i],
              end_cost = edit_edge_cost + old_edges[i + 1];
    int paired_before = i == 0 ? 0 : never, edited_before = -edit_edge_cost;
    for (std::size_t j = 0; j < now.size(); ++j) {
      int pair = never, edit = std::max(edited[j], edited[j + 1]);
      if (old[i] == now[j]) {
        pair = gain + std::max(paired_before, edited_before - start_cost - new_edges[j]);
        edit = std::max(edit, pair - end_cost - new_edges[j + 1]);
        visit(i, j, pair);
      }
      paired_before = std::exchange(paired[j + 1], pair);
      edited_before = std::exchange(edited[j + 1], edit);
    }
  }
  return std::max(paired.back(), edited.back() - edit_edge_cost);
}

/// Units that follow each other on both sides.
struct MatchedRun {
  std::size_t begin, end;
  int support = 0;  // In halves of a nat.
};

constexpr int further_run_cost = 6, cut_cost = 6, unmatched_cost = 6, self_sufficient_support = 24;

}  // namespace

Alignment align(std::u32string_view old, std::u32string_view now) {
  // The shorter side has at most 2,048 units, so a score fits.
  std::vector<std::int16_t> forwards;
  Alignment found{0, UnitMatches(now.size(), no_match), UnitMatches(now.size(), no_match)};
  found.score = score_pairs(
      old, now, [&](std::size_t, std::size_t, int score) { forwards.push_back(static_cast<std::int16_t>(score)); });
  // The same from the other end meets the same pairs in reverse. Both scores together tell those of a best alignment.
  const std::u32string old_reversed(old.rbegin(), old.rend()), new_reversed(now.rbegin(), now.rend());
  std::size_t pair = forwards.size();
  score_pairs(old_reversed, new_reversed, [&](std::size_t i, std::size_t j, int score) {
    if (forwards[--pair] + score - gain_of(old_reversed[i]) != found.score) return;
    const std::size_t unit = now.size() - 1 - j;
    found.earliest[unit] = static_cast<std::uint32_t>(old.size() - 1 - i);
    if (found.latest[unit] == no_match) found.latest[unit] = found.earliest[unit];
  });
  return found;
}

void drop_chance_matches(std::u32string_view old, std::u32string_view now, std::size_t begin, std::size_t end,
                         int least_support, UnitMatches& matches) {
  const auto is_mark = [](std::u32string_view units, std::size_t at) { return at < units.size() && units[at] == mark; };
  std::vector<MatchedRun> runs;
  int total = further_run_cost;
  for (std::size_t at = begin; at < end; ++at) {
    const bool starts_marks = now[at] == mark && !is_mark(now, at - 1);
    if (matches[at] == no_match) {
      total -= starts_marks ? unmatched_cost : 0;
      continue;
    }
    if (runs.empty() || runs.back().end != at || matches[at - 1] + 1 != matches[at]) runs.push_back({at, at});
    runs.back().end = at + 1;
    runs.back().support += now[at] == mark         ? (starts_marks ? 4 : 0)
                           : !is_ascii(now[at])    ? 8
                           : is_word_unit(now[at]) ? 3
                                                   : 1;
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    // Part of a run of marks is gone. Any shorter run would fit as well.
    const std::size_t first = matches[runs[i].begin], last = matches[runs[i].end - 1];
    const bool follows_on = i > 0 && matches[runs[i - 1].end - 1] + 1 == first;
    const bool goes_on = i + 1 < runs.size() && matches[runs[i + 1].begin] == last + 1;
    if (!follows_on && is_mark(old, first) && is_mark(old, first - 1)) runs[i].support -= cut_cost;
    if (!goes_on && is_mark(old, last) && is_mark(old, last + 1)) runs[i].support -= cut_cost;
    total += runs[i].support - (follows_on ? further_run_cost / 3 : further_run_cost);
  }
  if (total >= 2 * least_support) return;
  for (const MatchedRun& run : runs) {
    if (run.support < self_sufficient_support)
      std::ranges::fill(std::span(matches).subspan(run.begin, run.end - run.begin), no_match);
  }
}

}  // namespace charsift::restore
