#include "cli/ordered_output.hpp"

#include <utility>

#include "os/process.hpp"

namespace charsift::cli {
namespace {

constexpr std::size_t most_pending = std::size_t{2} << 20;
constexpr std::size_t most_parked = std::size_t{2} << 20;

std::size_t size_of(const OrderedOutput::Pending& pending) {
  return sizeof pending + pending.bytes.size() + pending.messages.size();
}

}  // namespace

void OrderedOutput::write(std::size_t index, Pending& pending, std::string_view bytes) {
  std::unique_lock lock(mutex_);
  const bool fits = pending.bytes.size() + bytes.size() <= most_pending;
  turned_.wait(lock, [&] { return fits || turn_ == index || !failure_.empty(); });
  if (!failure_.empty()) throw Abandoned{};
  const bool has_turn = turn_ == index;
  lock.unlock();
  if (!has_turn) {
    pending.bytes += bytes;
    return;
  }
  send(std::exchange(pending.bytes, {}));
  send(bytes);
}

void OrderedOutput::finish(std::size_t index, Pending pending) {
  std::unique_lock lock(mutex_);
  turned_.wait(lock, [&] { return parked_size_ < most_parked || turn_ == index || !failure_.empty(); });
  if (!failure_.empty()) throw Abandoned{};
  parked_size_ += size_of(pending);
  finished_early_.emplace(index, std::move(pending));
  if (turn_ != index) return;
  while (auto next = finished_early_.extract(turn_)) {
    lock.unlock();
    send(next.mapped().bytes);
    os::write_standard_error(next.mapped().messages);
    lock.lock();
    parked_size_ -= size_of(next.mapped());
    ++turn_;
    turned_.notify_all();
  }
}

// Only the holder of the turn calls this, so writing needs no lock.
void OrderedOutput::send(std::string_view bytes) {
  try {
    output_.write(bytes);
  } catch (const os::Error& error) {
    const std::lock_guard lock(mutex_);
    failure_ = error.what();
    turned_.notify_all();
    throw Abandoned{};
  }
}

}  // namespace charsift::cli
