#include "jobs/feed/write_report.hpp"

#include <utility>

namespace charsift::feed {

void Problems::add(Problem problem) {
  if (listed_.size() == most_listed) {
    ++unlisted_;
    return;
  }
  std::uint64_t& latest_line = latest_lines_[{problem.kind, problem.character, problem.detail}];
  const std::uint64_t earlier = std::exchange(latest_line, problem.position.line);
  if (earlier == problem.position.line) return;
  if (earlier != 0 && listed_.size() >= most_repeats) {
    ++unlisted_;
  } else {
    listed_.push_back(std::move(problem));
  }
}

}  // namespace charsift::feed
