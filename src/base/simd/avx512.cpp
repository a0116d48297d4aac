#include "base/simd/avx512.hpp"

#include <array>
#include <bit>

#include "base/compiler.hpp"
#include "base/simd/dispatch.hpp"

#if CHARSIFT_X86
// The tests also compile this file against an emulation of the intrinsics.
#ifndef CHARSIFT_AVX512
#include <immintrin.h>
#define CHARSIFT_AVX512 CHARSIFT_TARGET("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi,popcnt")
#endif

namespace charsift::simd::avx512 {
namespace {

constexpr std::size_t width = 32;

// A permute that gives `size` bytes to each character from `start` on. Byte `second` of each is from the second source.
consteval std::array<std::uint8_t, 64> spread(std::size_t size, std::size_t start, std::size_t second) {
  std::array<std::uint8_t, 64> indexes{};
  for (std::size_t i = 0; i < 64; ++i)
    indexes[i] = static_cast<std::uint8_t>(start + i / size + (i % size == second ? 64 : 0));
  return indexes;
}
constexpr std::array<std::uint8_t, 64> twos = spread(2, 0, 1), fours[] = {spread(4, 0, 2), spread(4, 16, 2)};

struct Lanes {
  __m512i bytes;  // Only the lower half counts.
  std::uint64_t high;
};

// For ASCII, the result is `otherwise`.
CHARSIFT_AVX512 inline __m512i look_up(const SingleByteTable::Plane& plane, const Lanes& lanes, __m512i otherwise) {
  const __m512i front = _mm512_loadu_si512(&plane.bytes[0]), back = _mm512_loadu_si512(&plane.bytes[64]);
  return _mm512_mask_blend_epi8(lanes.high, otherwise, _mm512_permutex2var_epi8(front, lanes.bytes, back));
}

CHARSIFT_AVX512 inline std::uint64_t nonzero(__m512i bytes) { return _mm512_test_epi8_mask(bytes, bytes); }

// Leaves out the bytes that are 0, except those of `always`.
CHARSIFT_AVX512 inline char* put_squeezed(__m512i bytes, std::uint64_t always, char* out) {
  const std::uint64_t kept = nonzero(bytes) | always;
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, bytes));
  return out + std::popcount(kept);
}

// Both return the end of their output, or null at a hole.
CHARSIFT_AVX512 inline char* put_utf8(const SingleByteTable& table, const Lanes& lanes, char* out) {
  const __m512i zero = _mm512_setzero_si512(), first = look_up(table.first, lanes, zero);
  const __m512i middle = look_up(table.middle, lanes, zero), last = look_up(table.last, lanes, lanes.bytes);
  if (nonzero(middle) != lanes.high) return nullptr;
  if (nonzero(first) == 0) {
    return put_squeezed(_mm512_permutex2var_epi8(middle, _mm512_loadu_si512(twos.data()), last), 0xAAAAAAAAAAAAAAAA,
                        out);
  }
  for (const auto& half : fours) {
    const __m512i indexes = _mm512_loadu_si512(half.data());
    const __m512i ends = _mm512_maskz_permutex2var_epi8(0x6666666666666666, middle, indexes, last);
    out = put_squeezed(_mm512_mask_permutexvar_epi8(ends, 0x1111111111111111, indexes, first), 0x4444444444444444, out);
  }
  return out;
}

CHARSIFT_AVX512 inline char* put_utf16(const SingleByteTable& table, const Lanes& lanes, char* out) {
  const __m512i low = look_up(table.low, lanes, lanes.bytes), high = look_up(table.high, lanes, _mm512_setzero_si512());
  if ((lanes.high & ~nonzero(_mm512_or_si512(low, high))) != 0) return nullptr;
  _mm512_storeu_si512(out, _mm512_permutex2var_epi8(low, _mm512_loadu_si512(twos.data()), high));
  return out + 2 * width;
}

template <Form to>
CHARSIFT_AVX512 std::size_t decode_each(const SingleByteTable& table, const char* in, std::uint64_t mixed,
                                        std::uintptr_t* base) {
  constexpr std::size_t out_step = to == Form::utf8 ? width : 2 * width;
  std::size_t n = 0;
  for (std::uintptr_t from = base[0]; mixed != 0; mixed &= mixed - 1) {
    const std::size_t i = std::countr_zero(mixed);
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(in + i * width));
    const Lanes lanes{_mm512_castsi256_si512(bytes), static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes))};
    char* const out = reinterpret_cast<char*>(from + i * out_step);  // NOLINT(performance-no-int-to-ptr)
    const char* const end = to == Form::utf8 ? put_utf8(table, lanes, out) : put_utf16(table, lanes, out);
    if (end == nullptr) break;
    base[++n] = from = reinterpret_cast<std::uintptr_t>(end) - (i + 1) * out_step;
  }
  return n;
}

CHARSIFT_AVX512 TextRun spell_blocks(std::string_view in, std::span<char> out, const PairTable& table) {
  static constexpr std::array<std::uint8_t, 64> halves[] = {spread(2, 0, 1), spread(2, 32, 1)};
  const __m512i seconds[] = {_mm512_loadu_si512(table.second), _mm512_loadu_si512(table.second + 64)};
  const __m512i firsts[] = {_mm512_loadu_si512(table.first), _mm512_loadu_si512(table.first + 64)};
  std::size_t read = 0;
  char* to = out.data();
  for (; in.size() - read >= 64 && out.data() + out.size() - to >= 128 + 8; read += 64) {
    const __m512i bytes = _mm512_loadu_si512(&in[read]);
    const std::uint64_t ascii = ~_mm512_test_epi8_mask(bytes, _mm512_set1_epi8(-128));
    const __m512i second =
        _mm512_mask_blend_epi8(ascii, bytes, _mm512_permutex2var_epi8(seconds[0], bytes, seconds[1]));
    if (~nonzero(second) != 0) break;
    const __m512i first = _mm512_maskz_permutex2var_epi8(ascii, firsts[0], bytes, firsts[1]);
    for (const auto& half : halves) {
      to = put_squeezed(_mm512_permutex2var_epi8(first, _mm512_loadu_si512(half.data()), second), 0, to);
    }
  }
  return {read, static_cast<std::size_t>(to - out.data())};
}

}  // namespace

TextRun spell_pairs(std::string_view in, std::span<char> out, const PairTable& table) noexcept {
  return spell_blocks(in, out, table);
}

std::size_t decode_mixed(const SingleByteTable& table, Form to, const char* in, std::uint64_t mixed,
                         std::uintptr_t* base) noexcept {
  return (to == Form::utf8 ? decode_each<Form::utf8> : decode_each<Form::utf16le>)(table, in, mixed, base);
}

}  // namespace charsift::simd::avx512
#endif
