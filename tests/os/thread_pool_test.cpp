#include "os/thread_pool.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <stdexcept>
#include <vector>

namespace charsift::os {
namespace {

std::weak_ptr<ThreadPool::Ticket> submit_work_that_owns_its_ticket(ThreadPool& pool) {
  const auto job = std::make_shared<ThreadPool::Ticket>();
  *job = pool.submit([job](std::size_t) { ADD_FAILURE() << "dropped work was run"; });
  return job;
}

TEST(ThreadPool, FreesTheWorkThatItDrops) {
  std::weak_ptr<ThreadPool::Ticket> left;
  {
    ThreadPool pool(1);
    const auto cancelled = submit_work_that_owns_its_ticket(pool);
    left = submit_work_that_owns_its_ticket(pool);
    pool.cancel(*cancelled.lock());
    EXPECT_TRUE(cancelled.expired());
    EXPECT_FALSE(left.expired());
  }
  EXPECT_TRUE(left.expired());
}

TEST(ForEachIndex, VisitsEachIndexOnceAndGivesWorkersTheirOwnNumbers) {
  std::vector<int> visits(1000);
  std::vector<int> by_worker(4);
  for_each_index(
      visits.size(),
      [&](std::size_t index, std::size_t worker) {
        ++visits[index];
        ++by_worker.at(worker);
      },
      by_worker.size());
  EXPECT_EQ(visits, std::vector<int>(1000, 1));
  EXPECT_EQ(std::accumulate(by_worker.begin(), by_worker.end(), 0), 1000);
}

TEST(ForEachIndex, StopsAtAnExceptionAndThrowsItAgain) {
  std::size_t calls = 0;
  const auto fail_at_three = [&](std::size_t index, std::size_t) {
    ++calls;
    if (index == 3) throw std::range_error("three");
  };
  EXPECT_THROW(for_each_index(100, fail_at_three, 1), std::range_error);
  EXPECT_EQ(calls, 4);
  EXPECT_THROW(
      for_each_index(100, [](std::size_t, std::size_t) { throw std::range_error("all"); }, 4), std::range_error);
}

}  // namespace
}  // namespace charsift::os
