#include "os/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace charsift::os {

std::size_t cores() noexcept {
#ifdef __linux__
  // The standard's count is the machine's, even under taskset or in a container that is given fewer.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

void for_each_index(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work, std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto take_work = [&](std::size_t worker) {
    try {
      for (std::size_t index = 0; !failed && (index = next++) < count;) work(index, worker);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(threads, count)) others.emplace_back(take_work, others.size() + 1);
    take_work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace charsift::os
