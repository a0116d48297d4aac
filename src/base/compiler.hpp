#pragma once

// Everything that is spelled differently for different compilers and object formats. Other files use only standard
// C++ and these; tests/cli/test_portability.py holds them to that.

#if defined(__x86_64__) || defined(__i386__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define CHARSIFT_X86 1
#else
#define CHARSIFT_X86 0
#endif
#if (defined(__aarch64__) && !defined(__ARM_BIG_ENDIAN)) || defined(_M_ARM64)
#define CHARSIFT_NEON 1
#else
#define CHARSIFT_NEON 0
#endif

#define CHARSIFT_PRAGMA(text) _Pragma(#text)

#if defined(__GNUC__) || defined(__clang__)
#define CHARSIFT_ALWAYS_INLINE [[gnu::always_inline]]
#define CHARSIFT_NOINLINE [[gnu::noinline]]
/// Inlines every call that the function makes.
#define CHARSIFT_FLATTEN [[gnu::flatten]]
#define CHARSIFT_MAY_ALIAS [[gnu::may_alias]]
/// Lets one function use these instruction sets.
#define CHARSIFT_TARGET(features) [[gnu::target(features)]]
#define CHARSIFT_UNROLL(count) CHARSIFT_PRAGMA(GCC unroll count)
#define CHARSIFT_PREFETCH(address) __builtin_prefetch(address)
/// g++ takes a function that only prefetches for one without effect, and drops the calls, unless it has this.
#define CHARSIFT_KEEP_CALLS() asm volatile("")
#else
#include <intrin.h>
#define CHARSIFT_ALWAYS_INLINE [[msvc::forceinline]]
#define CHARSIFT_NOINLINE [[msvc::noinline]]
#define CHARSIFT_FLATTEN [[msvc::flatten]]
#define CHARSIFT_MAY_ALIAS
#define CHARSIFT_TARGET(features)
#define CHARSIFT_UNROLL(count)
#if CHARSIFT_X86
#define CHARSIFT_PREFETCH(address) _mm_prefetch(reinterpret_cast<const char*>(address), _MM_HINT_T0)
#else
#define CHARSIFT_PREFETCH(address) __prefetch(address)
#endif
#define CHARSIFT_KEEP_CALLS()
#endif

/// `CHARSIFT_HIDDEN` spares data that is used across files a detour through the dynamic linker's table.
#ifdef _WIN32
#define CHARSIFT_HIDDEN
#define CHARSIFT_EXPORTED __declspec(dllexport)
#else
#define CHARSIFT_HIDDEN [[gnu::visibility("hidden")]]
#define CHARSIFT_EXPORTED [[gnu::visibility("default")]]
#endif

/// `CHARSIFT_CPU_HAS(avx2)`: whether the processor and the system both support an instruction set.
#if CHARSIFT_X86 && defined(__GNUC__)
#define CHARSIFT_CPU_HAS(feature) (__builtin_cpu_init(), __builtin_cpu_supports(#feature) != 0)
#elif CHARSIFT_X86
#define CHARSIFT_CPU_HAS(feature) charsift::cpu::has(charsift::cpu::feature)
namespace charsift::cpu {

/// A bit of CPUID's answer, and the bits of XCR0 by which the system says that it saves the registers.
struct Feature {
  int leaf, word, bit;
  unsigned saved_state;
};
inline constexpr Feature fma{1, 2, 12, 0x06}, avx2{7, 1, 5, 0x06}, bmi{7, 1, 3, 0}, bmi2{7, 1, 8, 0},
    avx512bw{7, 1, 30, 0xE6}, avx512vl{7, 1, 31, 0xE6}, avx512vbmi{7, 2, 1, 0xE6}, avx512vbmi2{7, 2, 6, 0xE6};

inline bool has_bit(int leaf, int word, int bit) noexcept {
  int words[4];
  __cpuidex(words, 0, 0);
  if (words[0] < leaf) return false;
  __cpuidex(words, leaf, 0);
  return (words[word] >> bit & 1) != 0;
}

inline bool has(Feature feature) noexcept {
  const bool can_read_xcr0 = has_bit(1, 2, 27);
  return can_read_xcr0 && (_xgetbv(0) & feature.saved_state) == feature.saved_state &&
         has_bit(feature.leaf, feature.word, feature.bit);
}

}  // namespace charsift::cpu
#endif
