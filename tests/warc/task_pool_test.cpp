#include "jobs/warc/task_pool.hpp"

#include <gtest/gtest.h>

namespace charsift::warc {
namespace {

std::weak_ptr<TaskPool::Ticket> submit_work_that_owns_its_ticket(TaskPool& pool) {
  const auto job = std::make_shared<TaskPool::Ticket>();
  *job = pool.submit([job](std::size_t) { ADD_FAILURE() << "dropped work was run"; });
  return job;
}

TEST(TaskPool, FreesTheWorkThatItDrops) {
  std::weak_ptr<TaskPool::Ticket> left;
  {
    TaskPool pool(1);
    const auto cancelled = submit_work_that_owns_its_ticket(pool);
    left = submit_work_that_owns_its_ticket(pool);
    pool.cancel(*cancelled.lock());
    EXPECT_TRUE(cancelled.expired());
    EXPECT_FALSE(left.expired());
  }
  EXPECT_TRUE(left.expired());
}

}  // namespace
}  // namespace charsift::warc
