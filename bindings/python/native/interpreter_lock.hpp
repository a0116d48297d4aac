#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <functional>

// Working without the GIL, in a way that Ctrl-C can stop and that a daemon thread survives at exit.
namespace charsift::python {

/// Releases the GIL while it lives.
class Unlocked {
 public:
  static constexpr std::size_t least_bytes = 2048;

  /// For work on fewer than `least_bytes` it does nothing, because winning the GIL back would take longer.
  explicit Unlocked(std::size_t bytes = least_bytes);
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();

 private:
  bool released_;
};

/// Holds the GIL while it lives, whether or not an `Unlocked` of this thread has released it.
class Relocked {
 public:
  Relocked();
  Relocked(const Relocked&) = delete;
  Relocked& operator=(const Relocked&) = delete;
  ~Relocked();

 private:
  bool was_released_;
};

/// Throws what a signal's handler raises. Long loops call it for each step of some kilobytes, with or without the GIL.
void check_signals();

/// For long work that has no steps. It runs on a thread of its own, which a signal leaves to finish unseen, so `work`
/// must own all that it uses.
void run_interruptibly(std::function<void()> work);

/// Makes the process wait at its end, for a moment, for threads that still use the library's static data.
void wait_for_work_at_exit();

}  // namespace charsift::python
