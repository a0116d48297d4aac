#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "jobs/migrate/migration.hpp"
#include "os/thread_pool.hpp"

namespace charsift::migration {

/// Calls `work` for each index below `count`, on all cores, and reports the progress as `step`.
inline void run_step(const Observer& observer, std::string_view step, std::size_t count,
                     const std::function<void(std::size_t)>& work) {
  constexpr std::size_t report_every = 256;
  os::for_each_index(count, [&](std::size_t index, std::size_t /*worker*/) {
    if (index % report_every == 0) observer.on_progress(step, index, count);
    work(index);
  });
}

}  // namespace charsift::migration
