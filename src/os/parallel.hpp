#pragma once

#include <cstddef>
#include <functional>

namespace charsift::os {

/// How many cores this process may use.
[[nodiscard]] std::size_t cores() noexcept;

/// Calls `work` for each index below `count`, starting them in order, on at most `threads` threads. `worker`, below
/// `threads`, tells the threads apart, so that each can keep state with no lock. After an exception no further call
/// starts, and the first one is thrown again once the others have returned.
void for_each_index(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work,
                    std::size_t threads = cores());

}  // namespace charsift::os
