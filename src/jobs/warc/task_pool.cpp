#include "jobs/warc/task_pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace charsift::warc {

struct TaskPool::Task {
  bool done = false;
  std::exception_ptr failure;
};

TaskPool::TaskPool(std::size_t workers) {
  const auto serve = [this](std::size_t worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      submitted_.wait(lock, [this] { return closing_ || !queue_.empty(); });
      if (closing_) return;
      run(queue_.begin(), worker, lock);
    }
  };
  threads_.reserve(workers);
  try {
    for (std::size_t worker = 1; worker < workers; ++worker) threads_.emplace_back(serve, worker);
  } catch (const std::system_error&) {
    return;  // The threads that the system allowed do the same work.
  }
}

TaskPool::~TaskPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  submitted_.notify_all();
}

TaskPool::Ticket TaskPool::submit(Work work) {
  Ticket ticket = std::make_shared<Task>();
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back({ticket, std::move(work)});
  }
  submitted_.notify_one();
  return ticket;
}

bool TaskPool::is_done(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  return ticket->done;
}

void TaskPool::wait(const Ticket& ticket) {
  std::unique_lock lock(mutex_);
  while (!ticket->done) {
    if (queue_.empty()) {
      finished_.wait(lock);
    } else {
      const auto own = std::ranges::find(queue_, ticket, &Queued::ticket);
      run(own != queue_.end() ? own : queue_.begin(), 0, lock);
    }
  }
  if (ticket->failure) std::rethrow_exception(ticket->failure);
}

void TaskPool::cancel(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  std::erase_if(queue_, [&ticket](const Queued& queued) { return queued.ticket == ticket; });
}

void TaskPool::run(const std::deque<Queued>::iterator& queued, std::size_t worker, std::unique_lock<std::mutex>& lock) {
  auto [ticket, work] = std::move(*queued);
  queue_.erase(queued);
  lock.unlock();
  try {
    std::exchange(work, {})(worker);
  } catch (...) {
    ticket->failure = std::current_exception();
  }
  lock.lock();
  ticket->done = true;
  finished_.notify_one();
}

}  // namespace charsift::warc
