#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <limits>
#include <map>
#include <stdexcept>

#include "row.hpp"

namespace charsift::bench {
namespace {

constexpr int sweeps_for_all = 2;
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

std::span<char> room_for(const Case& job) {
  static std::vector<char> room;
  const std::size_t size = 4 * job.input.bytes.size() + 4096;
  room.resize(std::max(room.size(), size));
  return {room.data(), size};
}

template <typename Action>
void keep_best(const Case& job, double& record, Action action) {
  static const double overhead = clock_cost();
  record = std::max(record, static_cast<double>(job.input.bytes.size()) / (time_of(action) - overhead));
}

void time_contender(const Case& job, std::size_t who, Trial::Speeds& best) {
  const std::span<char> out = room_for(job);
  bring_into_cache(out.first(job.writes ? best.written : 0));
  bring_into_cache(job.input.bytes);
  thread_nanoseconds();  // So that the clock's own code is warm.
  keep_best(job, best.by_contender[who], [&] { job.contenders[who].run(job.input, out, false); });
  if (who > 0) return;
  for (const std::size_t piece : {out.size(), std::size_t{2048}}) {
    keep_best(job, best.copy, [&] { copy_in_pieces(job.input.bytes, out.data(), piece); });
  }
}

}  // namespace

Trial::Trial(const Row& row) : row_(&row), cases_(row.cases()) {
  if (cases_.empty()) throw std::runtime_error("the corpus has no file for " + row.name);
  for (const Case& job : cases_) {
    speeds_.push_back({std::vector<double>(job.contenders.size()), 0, compare_outputs(job, room_for(job))});
  }
}

void Trial::sweep() {
  for (std::size_t who = 0; who < cases_[0].contenders.size(); ++who) {
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const std::vector<double>& best = speeds_[i].by_contender;
      // Time is better spent on the close contenders than on peers that are far behind.
      const bool is_far_behind = who > 0 && best[who] < 0.5 * *std::max_element(best.begin() + 1, best.end());
      if (sweeps_ < sweeps_for_all || !is_far_behind) time_contender(cases_[i], who, speeds_[i]);
    }
  }
  ++sweeps_;
}

Outcome Trial::outcome(bool print_cases) const {
  Outcome outcome{row_, {1, 1}, 1, never, {}};
  std::map<std::string, int> wins;
  const double share = 1 / static_cast<double>(cases_.size());
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    const Case& job = cases_[i];
    const Speeds& speeds = speeds_[i];
    const auto fastest = std::max_element(speeds.by_contender.begin() + 1, speeds.by_contender.end());
    outcome.speeds.ours *= std::pow(speeds.by_contender[0], share);
    outcome.speeds.peer *= std::pow(*fastest, share);
    outcome.copy *= std::pow(speeds.copy, share);
    outcome.worst_ratio = std::min(outcome.worst_ratio, speeds.by_contender[0] / *fastest);
    ++wins[job.contenders[fastest - speeds.by_contender.begin()].name];
    if (!print_cases) continue;
    fmt::print("    {:<30}{:6.2f}x", job.name, speeds.by_contender[0] / *fastest);
    for (std::size_t who = 0; who < job.contenders.size(); ++who) {
      fmt::print("  {} {:.2f}", job.contenders[who].name, speeds.by_contender[who]);
    }
    fmt::print("  memcpy {:.2f}\n", speeds.copy);
  }
  outcome.fastest_peer = std::ranges::max_element(wins, {}, [](const auto& entry) { return entry.second; })->first;
  return outcome;
}

}  // namespace charsift::bench
