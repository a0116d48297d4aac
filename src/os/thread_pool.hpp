#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "os/process.hpp"

namespace charsift::os {

inline void sleep_for(std::chrono::milliseconds time) { std::this_thread::sleep_for(time); }

/// On a thread that nobody joins. `work` must own all that it uses, and throw nothing.
inline void run_detached(std::function<void()> work) { std::thread(std::move(work)).detach(); }

/// Runs tasks for one owner, which is worker 0 while it waits. So a pool of one has no thread at all.
class ThreadPool {
 public:
  using Work = std::function<void(std::size_t worker)>;
  struct Task;
  using Ticket = std::shared_ptr<Task>;

  explicit ThreadPool(std::size_t workers);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  /// Waits for the tasks that have begun, and drops the others.
  ~ThreadPool();

  Ticket submit(Work work);
  [[nodiscard]] bool is_done(const Ticket& ticket);
  /// Rethrows what the task threw.
  void wait(const Ticket& ticket);
  /// Drops the task, unless it has begun.
  void cancel(const Ticket& ticket);

 private:
  // The work is not part of the task: it may own its ticket, and must still be freed when it is dropped.
  struct Queued {
    Ticket ticket;
    Work work;
  };

  void run(const std::deque<Queued>::iterator& queued, std::size_t worker, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable submitted_, finished_;
  std::deque<Queued> queue_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

/// Calls `work` for each index below `count`, starting them in order, on at most `threads` threads. `worker`, below
/// `threads`, tells the threads apart, so that each can keep state with no lock. After an exception no further call
/// starts, and the first one is thrown again once the others have returned.
void for_each_index(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work,
                    std::size_t threads = cores());

}  // namespace charsift::os
