#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <functional>
#include <string_view>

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

/// Calls `take(part, is_last)` for each piece of `in`, without the GIL, until it returns false. `last` says whether
/// the stream ends with `in`.
template <typename Take>
void run_in_steps(std::string_view in, bool last, Take take) {
  constexpr std::size_t step = 65536;
  const Unlocked unlocked(in.size());
  while (in.size() > step) {
    check_signals();
    if (!take(in.substr(0, step), false)) return;
    in.remove_prefix(step);
  }
  take(in, last);
}

/// Work on fewer bytes than this is over too soon to need `run_interruptibly`.
inline constexpr std::size_t long_work = 4 << 20;

/// For long work that has no steps. It runs on a thread of its own, which a signal leaves to finish unseen, so `work`
/// must own all that it uses.
void run_interruptibly(std::function<void()> work);

/// Makes the process wait at its end, for a moment, for threads that still use the library's static data.
void wait_for_work_at_exit();

}  // namespace charsift::python
