#include "base/simd/dispatch.hpp"

#include <cstdlib>

#include "base/ascii.hpp"

namespace charsift::simd {
namespace {

constexpr Target all_targets[] = {Target::scalar, Target::avx2, Target::avx512, Target::neon, Target::simd128};

// Asks the compiler's run-time, not libhwy: loading version 1.0 of that calibrates a timer, which takes milliseconds.
bool is_available(Target target) noexcept {
#if CHARSIFT_X86
  const bool avx2 = CHARSIFT_CPU_HAS(avx2) && CHARSIFT_CPU_HAS(bmi) && CHARSIFT_CPU_HAS(bmi2) && CHARSIFT_CPU_HAS(fma);
  if (target == Target::avx2) return avx2;
  if (target == Target::avx512) {
    return avx2 && CHARSIFT_CPU_HAS(avx512bw) && CHARSIFT_CPU_HAS(avx512vl) && CHARSIFT_CPU_HAS(avx512vbmi) &&
           CHARSIFT_CPU_HAS(avx512vbmi2);
  }
#endif
  return target == Target::scalar || (CHARSIFT_NEON && target == Target::neon) ||
         (CHARSIFT_SIMD128 && target == Target::simd128);
}

}  // namespace

Target choose_target() noexcept {
  const char* wanted = std::getenv("CHARSIFT_SIMD");
  Target chosen = Target::scalar;
  for (const Target target : all_targets) {
    if (!is_available(target)) continue;
    chosen = target;
    if (wanted != nullptr && equals_any_case(trim(wanted), name(target))) break;
  }
  force_target(chosen);
  return chosen;
}

std::string_view name(Target target) noexcept {
  constexpr std::string_view names[] = {"scalar", "avx2", "avx512", "neon", "simd128"};
  return names[static_cast<std::size_t>(target)];
}

std::vector<Target> available_targets() {
  std::vector<Target> targets;
  for (const Target target : all_targets) {
    if (is_available(target)) targets.push_back(target);
  }
  return targets;
}

}  // namespace charsift::simd
