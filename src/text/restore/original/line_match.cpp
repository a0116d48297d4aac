#include "text/restore/original/line_match.hpp"

#include <algorithm>
#include <unordered_map>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

class LineMatcher {
 public:
  LineMatcher(std::span<const OldLine> old, std::span<const std::uint64_t> now)
      : old_(old), now_(now), matches_(now.size(), no_match), is_used_(old.size()) {
    for (const OldLine& line : old) ++counts_[line.key];
  }

  std::vector<std::uint32_t> run() {
    // A long run goes first, because an edit can make one line look like another.
    for (const std::size_t size : {8, 3, 1}) {
      anchor(size);
      // A line that was in doubt may have lost a rival.
      for (int round = 0; round < 3; ++round) extend();
    }
    return std::move(matches_);
  }

 private:
  void match(std::size_t line, std::uint32_t old_line) {
    matches_[line] = old_line;
    is_used_[old_line] = true;
  }

  /// Among runs of `size` lines that have no match yet.
  void anchor(std::size_t size) {
    struct Seen {
      std::uint32_t now, old = no_match;
      bool is_repeated = false;
    };
    const auto for_each_run = [size](std::size_t count, auto is_free, auto key_of, auto visit) {
      for (std::size_t end = 1, free = 0; end <= count; ++end) {
        free = is_free(end - 1) ? free + 1 : 0;
        if (free < size) continue;
        std::uint64_t hash = 0;
        for (std::size_t i = end - size; i < end; ++i) hash = hash_step(hash, key_of(i) + 1);
        visit(hash, static_cast<std::uint32_t>(end - size));
      }
    };
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    std::vector<Seen> runs;
    for_each_run(
        now_.size(), [this](std::size_t i) { return matches_[i] == no_match; },
        [this](std::size_t i) { return now_[i]; },
        [&](std::uint64_t hash, std::uint32_t begin) {
          const auto [found, is_new] = numbers.try_emplace(hash, runs.size());
          if (is_new) runs.push_back({begin});
          runs[found->second].is_repeated = !is_new;
        });
    for_each_run(
        old_.size(), [this](std::size_t i) { return !is_used_[i]; }, [this](std::size_t i) { return old_[i].key; },
        [&](std::uint64_t hash, std::uint32_t begin) {
          const auto found = numbers.find(hash);
          if (found == numbers.end()) return;
          Seen& run = runs[found->second];
          run.is_repeated |= std::exchange(run.old, begin) != no_match;
        });
    for (const Seen& run : runs) {
      if (run.is_repeated || run.old == no_match) continue;
      // Its other lines may be among several that look alike, of which one is gone.
      const auto keys = now_.subspan(run.now, size);
      const auto rarest = static_cast<std::uint32_t>(
          std::ranges::min_element(keys, {}, [this](std::uint64_t key) { return counts_[key]; }) - keys.begin());
      if (matches_[run.now + rarest] == no_match && !is_used_[run.old + rarest])
        match(run.now + rarest, run.old + rarest);
    }
  }

  /// What the lines would be if they went on from the match before them. `step` is 1, or wraps around to go back.
  [[nodiscard]] std::vector<std::uint32_t> continuations(std::size_t step) const {
    std::vector<std::uint32_t> found(now_.size(), no_match);
    std::size_t next = step == 1 ? 0 : old_.size() - 1;
    for (std::size_t line = step == 1 ? 0 : now_.size() - 1; line < now_.size(); line += step) {
      if (matches_[line] != no_match) {
        next = matches_[line] + step;
      } else if (next < old_.size() && !is_used_[next] && old_[next].key == now_[line]) {
        found[line] = static_cast<std::uint32_t>(std::exchange(next, next + step));
      } else {
        next = old_.size();
      }
    }
    return found;
  }

  void extend() {
    const std::vector<std::uint32_t> forwards = continuations(1), backwards = continuations(SIZE_MAX);
    for (std::size_t line = 0; line < now_.size(); ++line) {
      const std::uint32_t one = std::min(forwards[line], backwards[line]),
                          other = std::max(forwards[line], backwards[line]);
      if (one != no_match && (other == no_match || old_[one].text == old_[other].text)) match(line, one);
    }
  }

  std::span<const OldLine> old_;
  std::span<const std::uint64_t> now_;
  std::vector<std::uint32_t> matches_;
  std::vector<bool> is_used_;
  std::unordered_map<std::uint64_t, std::uint32_t> counts_;  // Of the old keys.
};

}  // namespace

std::vector<std::uint32_t> match_lines(std::span<const OldLine> old, std::span<const std::uint64_t> now) {
  return LineMatcher(old, now).run();
}

}  // namespace charsift::restore
