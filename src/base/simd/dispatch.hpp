#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/compiler.hpp"

#ifdef __wasm_simd128__
#define CHARSIFT_SIMD128 1
#else
#define CHARSIFT_SIMD128 0
#endif
#define CHARSIFT_VECTORS (CHARSIFT_X86 || CHARSIFT_NEON || CHARSIFT_SIMD128)

/// `CHARSIFT_DISPATCH(kernel(arguments))` calls `vector::kernel`, or its twin `scalar::kernel` on the scalar target.
#if CHARSIFT_VECTORS
#define CHARSIFT_DISPATCH(...) (active_target() != Target::scalar ? vector::__VA_ARGS__ : scalar::__VA_ARGS__)
#else
#define CHARSIFT_DISPATCH(...) scalar::__VA_ARGS__
#endif

namespace charsift::simd {

/// `avx512` means VBMI2. It runs the AVX2 kernel wherever it has none of its own. `simd128` is WebAssembly's.
enum class Target : std::uint8_t { scalar, avx2, avx512, neon, simd128 };

[[nodiscard]] std::string_view name(Target target) noexcept;

/// The targets that this machine can run, slowest first.
[[nodiscard]] std::vector<Target> available_targets();

/// Makes active the best available target, unless CHARSIFT_SIMD names another that is available.
Target choose_target() noexcept;

inline constexpr auto no_target_yet = static_cast<Target>(0xFF);
inline constinit std::atomic<Target> chosen_target{no_target_yet};

/// The one in use, chosen on first use.
[[nodiscard]] inline Target active_target() noexcept {
  const Target target = chosen_target.load(std::memory_order_relaxed);
  return target != no_target_yet ? target : choose_target();
}

/// For tests and benchmarks; `target` must be available.
inline void force_target(Target target) noexcept { chosen_target.store(target, std::memory_order_relaxed); }

}  // namespace charsift::simd
