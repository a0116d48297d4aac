#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <limits>
#include <map>
#include <random>
#include <stdexcept>
#include <utility>

#include "row.hpp"

namespace charsift::bench {
namespace {

constexpr int rounds_per_sweep = 2, sweeps_for_all = 2, loops = 8;
constexpr double never = std::numeric_limits<double>::infinity();

double thread_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <typename Action>
double time_of(Action action) {
  const double start = thread_nanoseconds();
  action();
  return thread_nanoseconds() - start;
}

// Reading the clock is a system call, and takes as long as the fastest jobs.
double clock_cost() {
  double best = never;
  for (int i = 0; i < 1000; ++i) best = std::min(best, time_of([] {}));
  return best;
}

template <std::size_t... bit>
[[gnu::noinline]] void branch_on_bits(const std::uint64_t* words, std::index_sequence<bit...> /*bits*/) {
  const auto branch = [](bool taken) {
    if (taken) asm volatile("nop");
  };
  (branch((words[bit / 64] >> bit % 64 & 1) != 0), ...);
}

// A branch predictor learns a file that is run again and again, which no user does. This makes it learn something else:
// 2.5 million branches, in random patterns that are each repeated four times.
void retrain_branch_predictor() {
  static std::mt19937_64 random(1);
  std::array<std::uint64_t, 64> pattern{};
  for (int patterns = 0; patterns < 153; ++patterns) {
    std::ranges::generate(pattern, std::ref(random));
    for (std::size_t at = 0; at < 4 * pattern.size(); at += 4) {
      branch_on_bits(&pattern[at % pattern.size()], std::make_index_sequence<256>());
    }
  }
}

// Retraining takes so long that other work may have pushed the buffers out of the cache.
void bring_into_cache(std::span<const char> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += 64) asm volatile("" : : "r"(bytes[at]));
}

// Returns the size of ours.
std::size_t compare_outputs(const Case& job, std::span<char> out) {
  const std::string ours(out.data(), job.contenders[0].run(job.input, out, true));
  for (const Contender& peer : job.contenders) {
    std::ranges::fill(out, '\0');
    const std::string_view theirs(out.data(), peer.run(job.input, out, true));
    const double size_ratio = static_cast<double>(theirs.size()) / static_cast<double>(ours.size());
    if (peer.exact ? theirs == ours : std::abs(size_ratio - 1) < 0.1) continue;
    throw std::runtime_error(fmt::format("{}: {} gives {} bytes and charsift {}; they part at byte {}", job.name,
                                         peer.name, theirs.size(), ours.size(),
                                         std::ranges::mismatch(ours, theirs).in1 - ours.begin()));
  }
  return ours.size();
}

// For a large block glibc uses `rep movsb`, which on some processors is slower than its loop for small ones.
void copy_in_pieces(std::string_view bytes, char* out, std::size_t piece) {
  for (std::size_t at = 0; at < bytes.size(); at += piece) bytes.copy(out + at, piece, at);
}

void time_case(const Case& job, bool all_peers, Trial::Speeds& best) {
  static const double overhead = clock_cost();
  static std::vector<char> room;
  const std::size_t size = 4 * job.input.bytes.size() + 4096, count = job.contenders.size();
  room.resize(std::max(room.size(), size));
  const std::span<char> out(room.data(), size);
  if (best.first_pass.empty()) {
    best = {std::vector<double>(count), std::vector<double>(count), 0, compare_outputs(job, out)};
  }

  const auto keep_best = [&](double& record, auto action) {
    record = std::max(record, static_cast<double>(job.input.bytes.size()) / (time_of(action) - overhead));
  };
  const auto run = [&](std::size_t who, double& record) {
    keep_best(record, [&] { job.contenders[who].run(job.input, out, false); });
  };
  for (const std::size_t piece : {size, size, std::size_t{2048}, std::size_t{2048}}) {
    keep_best(best.copy, [&] { copy_in_pieces(job.input.bytes, out.data(), piece); });
  }
  const double fastest_peer = *std::max_element(best.first_pass.begin() + 1, best.first_pass.end());
  for (int round = 0; round < rounds_per_sweep; ++round) {
    for (std::size_t who = 0; who < count; ++who) {
      // Time is better spent on the close contenders than on peers that are far behind.
      if (!all_peers && who > 0 && best.first_pass[who] < 0.5 * fastest_peer) continue;
      // The first of these runs also brings the code and tables into the cache.
      for (int loop = round == 0 ? loops : 1; loop > 0; --loop) run(who, best.looped[who]);
      retrain_branch_predictor();
      bring_into_cache(out.first(job.writes ? best.written : 0));
      bring_into_cache(job.input.bytes);
      thread_nanoseconds();  // So that the clock's own branches are known again.
      run(who, best.first_pass[who]);
    }
  }
}

}  // namespace

Trial::Trial(const Row& row) : row_(&row), cases_(row.cases()), speeds_(cases_.size()) {
  if (cases_.empty()) throw std::runtime_error("the corpus has no file for " + row.name);
}

void Trial::sweep() {
  for (std::size_t i = 0; i < cases_.size(); ++i) time_case(cases_[i], sweeps_ < sweeps_for_all, speeds_[i]);
  ++sweeps_;
}

Outcome Trial::outcome(bool print_cases) const {
  Outcome outcome{row_, {1, 1}, {1, 1}, 1, never, {}};
  std::map<std::string, int> wins;
  const double share = 1 / static_cast<double>(cases_.size());
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const Case& job = cases_[i];
    const Speeds& speeds = speeds_[i];
    const auto fastest = std::max_element(speeds.first_pass.begin() + 1, speeds.first_pass.end());
    outcome.first_pass.ours *= std::pow(speeds.first_pass[0], share);
    outcome.first_pass.peer *= std::pow(*fastest, share);
    outcome.looped.ours *= std::pow(speeds.looped[0], share);
    outcome.looped.peer *= std::pow(*std::max_element(speeds.looped.begin() + 1, speeds.looped.end()), share);
    outcome.copy *= std::pow(speeds.copy, share);
    outcome.worst_ratio = std::min(outcome.worst_ratio, speeds.first_pass[0] / *fastest);
    ++wins[job.contenders[fastest - speeds.first_pass.begin()].name];
    if (!print_cases) continue;
    fmt::print("    {:<30}{:6.2f}x", job.name, speeds.first_pass[0] / *fastest);
    for (std::size_t who = 0; who < job.contenders.size(); ++who) {
      fmt::print("  {} {:.2f} ({:.2f})", job.contenders[who].name, speeds.first_pass[who], speeds.looped[who]);
    }
    fmt::print("  memcpy {:.2f}\n", speeds.copy);
  }
  outcome.fastest_peer = std::ranges::max_element(wins, {}, [](const auto& entry) { return entry.second; })->first;
  return outcome;
}

}  // namespace charsift::bench
