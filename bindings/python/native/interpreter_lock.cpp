#include "interpreter_lock.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <utility>

#include "base/compiler.hpp"
#include "os/thread_pool.hpp"

namespace charsift::python {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds signal_interval(50);

thread_local PyThreadState* released_state = nullptr;
std::atomic<int> threads_at_work = 0;

// Once the interpreter is finalizing, Python before 3.14 ends a thread that asks for the GIL by unwinding its stack.
// That aborts the process at the first `noexcept`, so the thread stays here for good, as it does from 3.14 on.
CHARSIFT_NOINLINE void restore_or_hang(PyThreadState* state) {
  struct HangUnlessRestored {
    bool restored = false;
    ~HangUnlessRestored() {
      while (!restored) os::sleep_for(std::chrono::hours(1));
    }
  } guard;
  PyEval_RestoreThread(state);
  guard.restored = true;
}

void release() {
  ++threads_at_work;
  released_state = PyEval_SaveThread();
}

void acquire() {
  --threads_at_work;
  restore_or_hang(std::exchange(released_state, nullptr));
}

}  // namespace

Unlocked::Unlocked(std::size_t bytes) : released_(bytes >= least_bytes && released_state == nullptr) {
  if (released_) release();
}

Unlocked::~Unlocked() {
  if (released_) acquire();
}

Relocked::Relocked() : was_released_(released_state != nullptr) {
  if (was_released_) acquire();
}

Relocked::~Relocked() {
  if (was_released_) release();
}

void check_signals() {
  thread_local Clock::time_point next_check;
  if (Clock::now() < next_check) return;
  const Relocked gil;
  next_check = Clock::now() + signal_interval;
  if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
}

void run_interruptibly(std::function<void()> work) {
  struct Outcome {
    std::atomic<bool> done = false;
    std::exception_ptr failure;
  };
  const auto outcome = std::make_shared<Outcome>();
  os::run_detached([outcome, work = std::move(work)] {
    ++threads_at_work;
    try {
      work();
    } catch (...) {
      outcome->failure = std::current_exception();
    }
    outcome->done = true;
    --threads_at_work;
  });
  for (const Unlocked unlocked; !outcome->done; check_signals()) os::sleep_for(std::chrono::milliseconds(1));
  if (outcome->failure) std::rethrow_exception(outcome->failure);
}

void wait_for_work_at_exit() {
  Py_AtExit([] {
    // Work in steps stops at its next check for signals.
    const auto deadline = Clock::now() + 20 * signal_interval;
    while (threads_at_work > 0 && Clock::now() < deadline) os::sleep_for(std::chrono::milliseconds(1));
  });
}

}  // namespace charsift::python
