#include "os/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <utility>

namespace charsift::os {

struct ThreadPool::Task {
  bool done = false;
  std::exception_ptr failure;
};

ThreadPool::ThreadPool(std::size_t workers) {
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

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  submitted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

ThreadPool::Ticket ThreadPool::submit(Work work) {
  Ticket ticket = std::make_shared<Task>();
  {
    const std::lock_guard lock(mutex_);
    queue_.push_back({ticket, std::move(work)});
  }
  submitted_.notify_one();
  return ticket;
}

bool ThreadPool::is_done(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  return ticket->done;
}

void ThreadPool::wait(const Ticket& ticket) {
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

void ThreadPool::cancel(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  std::erase_if(queue_, [&ticket](const Queued& queued) { return queued.ticket == ticket; });
}

void ThreadPool::run(const std::deque<Queued>::iterator& queued, std::size_t worker,
                     std::unique_lock<std::mutex>& lock) {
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
    ThreadPool pool(std::min(threads, count));
    for (std::size_t other = 1; other < std::min(threads, count); ++other) pool.submit(take_work);
    take_work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace charsift::os
