#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace charsift::warc {

/// Runs tasks for one owner, which is worker 0 while it waits. So a pool of one has no thread at all.
class TaskPool {
 public:
  using Work = std::function<void(std::size_t worker)>;
  struct Task;
  using Ticket = std::shared_ptr<Task>;

  explicit TaskPool(std::size_t workers);
  TaskPool(const TaskPool&) = delete;
  TaskPool& operator=(const TaskPool&) = delete;
  /// Waits for the tasks that have begun, and drops the others.
  ~TaskPool();

  [[nodiscard]] Ticket submit(Work work);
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
  std::vector<std::jthread> threads_;
};

}  // namespace charsift::warc
