#include "support/schedule.hpp"

#include <ostream>

namespace charsift::test {

std::ostream& operator<<(std::ostream& stream, const Schedule& schedule) {
  stream << name(schedule.target) << ", output " << schedule.output << ", chunks";
  for (const std::size_t size : schedule.chunks) stream << ' ' << size;
  return stream;
}

std::vector<Schedule> every_schedule(std::size_t size) {
  std::vector<Schedule> schedules;
  for (const simd::Target target : simd::available_targets()) {
    for (const std::size_t output : {Stage::min_output, size * 4 + 512}) {
      schedules.push_back({{}, output, target});
      schedules.push_back({{1}, output, target});
      for (std::size_t split = 1; split < size; ++split) schedules.push_back({{split, size}, output, target});
    }
  }
  return schedules;
}

std::vector<Schedule> some_schedules() {
  std::vector<Schedule> schedules;
  for (const simd::Target target : simd::available_targets()) {
    schedules.push_back({{}, 65536, target});
    schedules.push_back({{1, 1021, 2, 67, 4099}, 509, target});
  }
  return schedules;
}

}  // namespace charsift::test
