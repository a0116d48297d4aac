#pragma once

#include "base/compiler.hpp"
#include "base/simd/dispatch.hpp"

// For plain loops that compilers turn into vector code. On x86 they may assume only SSE2, so these are compiled twice.
namespace charsift::simd {

#if CHARSIFT_X86
// Without FMA, which would round differently.
template <typename Work>
CHARSIFT_TARGET("avx2,bmi,bmi2,popcnt")
CHARSIFT_FLATTEN auto run_with_avx2(const Work& work) {
  return work();
}
#endif

/// Returns `work()`, with all that it calls inlined and compiled for the active target.
template <typename Work>
auto with_widest_vectors(const Work& work) {
#if CHARSIFT_X86
  if (active_target() != Target::scalar) return run_with_avx2(work);
#endif
  return work();
}

}  // namespace charsift::simd
