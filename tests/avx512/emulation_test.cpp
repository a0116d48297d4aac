// Compiles the AVX-512 kernel against SIMDe's portable intrinsics. This copy takes the place of the library's in this
// program, so that the conversion tests run the `avx512` target on any machine with AVX2. simd_test uses the real one.

#include "base/simd/dispatch.hpp"

#if CHARSIFT_X86
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#pragma GCC diagnostic ignored "-Wpsabi"
#include <gtest/gtest.h>
#include <simde/x86/avx512.h>

#include "charsift/decoder.hpp"

namespace {

int compress_calls = 0;

// SIMDe 0.7 lacks this one: the bytes with a bit in `mask` go to the front in order, and the rest are 0.
__m512i compress_bytes(std::uint64_t mask, __m512i bytes) {
  ++compress_calls;
  std::uint8_t from[64], to[64] = {};
  _mm512_storeu_si512(from, bytes);
  for (int i = 0, kept = 0; i < 64; ++i) {
    if ((mask >> i & 1) != 0) to[kept++] = from[i];
  }
  return _mm512_loadu_si512(to);
}

}  // namespace

#undef _mm512_maskz_compress_epi8
#define _mm512_maskz_compress_epi8 compress_bytes
#define CHARSIFT_AVX512
#include "base/simd/avx512.cpp"
#include "simd/convert_test.cpp"

namespace charsift::simd::test {

TEST(Avx512, IsRunByEmulation) {
  if (vector_targets().empty()) GTEST_SKIP() << "needs AVX2";
  const Using target(Target::avx512);
  const int before = compress_calls;
  std::string expected;
  for (int i = 0; i < 200; ++i) expected += "я№";
  std::string bytes;
  for (int i = 0; i < 200; ++i) bytes += "\xFF\xB9";
  EXPECT_EQ(decode(bytes, Encoding::windows_1251).text, expected);
  EXPECT_GE(compress_calls - before, 20);
}

}  // namespace charsift::simd::test
#endif
