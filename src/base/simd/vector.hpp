#pragma once

// Highway, set up for one-source kernels: AVX2 on x86, NEON on Arm and SIMD128 in WebAssembly. Include it last, and
// only in src/base/simd.
//
// To add a kernel (scan.cpp is the model):
//   1. write the plain twin in `namespace scalar`;
//   2. write the same function in `namespace vector`, inside `#if CHARSIFT_VECTORS` and between HWY_BEFORE_NAMESPACE()
//      and HWY_AFTER_NAMESPACE(). Only that code is compiled for AVX2, so one binary runs on any x86. A lambda
//      there needs HWY_ATTR after its parameters;
//   3. let the public function return `CHARSIFT_DISPATCH(kernel(arguments))`.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/compiler.hpp"
#include "base/simd/dispatch.hpp"

#if CHARSIFT_VECTORS

#define HWY_COMPILE_ONLY_STATIC
#if CHARSIFT_X86
#define HWY_BASELINE_TARGETS (HWY_SCALAR | HWY_AVX2)
#define HWY_BROKEN_TARGETS 0  // Highway gives up AVX2 in 32-bit programs, for the sake of 64-bit lanes, which we avoid.
#elif CHARSIFT_SIMD128
#define HWY_BASELINE_TARGETS (HWY_SCALAR | HWY_WASM)
#else
#define HWY_BASELINE_TARGETS (HWY_SCALAR | HWY_NEON)
#endif
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {

#if CHARSIFT_SIMD128
namespace hn {
using namespace hwy::HWY_NAMESPACE;

// These hide Highway's own, which in version 1.0.3 are scalar loops.
template <typename Table, typename Indexes>
HWY_INLINE Indexes TableLookupBytes(Table table, Indexes indexes) {
  return Indexes{wasm_i8x16_swizzle(table.raw, indexes.raw)};
}
template <typename Table, typename Indexes>
HWY_INLINE Indexes TableLookupBytesOr0(Table table, Indexes indexes) {
  return hn::TableLookupBytes(table, indexes);
}
}  // namespace hn
#else
namespace hn = hwy::HWY_NAMESPACE;
#endif

inline constexpr hn::ScalableTag<std::uint8_t> u8;
inline constexpr hn::ScalableTag<std::int8_t> i8;
inline constexpr hn::ScalableTag<std::uint16_t> u16;
inline constexpr hn::ScalableTag<std::int16_t> i16;
inline constexpr hn::ScalableTag<std::uint32_t> u32;
using Bytes = hn::Vec<hn::ScalableTag<std::uint8_t>>;
using ByteMask = hn::Mask<hn::ScalableTag<std::uint8_t>>;

/// Bytes in a vector: 32 or 16.
inline constexpr std::size_t width = hn::MaxLanes(u8);

#if CHARSIFT_X86 || CHARSIFT_SIMD128
// When g++ or V8 knows a constant and is short of registers, it builds it anew in each turn of a loop, in three slow
// instructions. From a table that it cannot see, the constant is just a memory operand.
struct Splats {
  alignas(32) std::uint8_t of[256][32];
};
CHARSIFT_HIDDEN extern const Splats splats;
HWY_INLINE Bytes splat(std::uint8_t byte) { return hn::Load(u8, splats.of[byte]); }
#else
HWY_INLINE Bytes splat(std::uint8_t byte) { return hn::Set(u8, byte); }
#endif
HWY_INLINE Bytes load(const void* from) { return hn::LoadU(u8, static_cast<const std::uint8_t*>(from)); }
HWY_INLINE void store(Bytes bytes, void* to) { hn::StoreU(bytes, u8, static_cast<std::uint8_t*>(to)); }

/// A 16-byte table in each half of a vector, for `hn::TableLookupBytes`.
HWY_INLINE Bytes load_table(const std::uint8_t* table) { return hn::LoadDup128(u8, table); }

template <int bits>
HWY_INLINE Bytes shift_left(Bytes bytes) {
  if constexpr (CHARSIFT_NEON) return hn::ShiftLeft<bits>(bytes);
  return hn::And(hn::BitCast(u8, hn::ShiftLeft<bits>(hn::BitCast(u16, bytes))), splat(0xFF << bits & 0xFF));
}

template <int bits>
HWY_INLINE Bytes shift_right(Bytes bytes) {
  if constexpr (CHARSIFT_NEON) return hn::ShiftRight<bits>(bytes);
  return hn::And(hn::BitCast(u8, hn::ShiftRight<bits>(hn::BitCast(u16, bytes))), splat(0xFF >> bits));
}

/// What stands `count` lanes earlier, when `bytes` follows `before`.
template <int count>
HWY_INLINE Bytes earlier(Bytes before, Bytes bytes) {
  if constexpr (width == 16) return hn::CombineShiftRightBytes<16 - count>(u8, bytes, before);
  return hn::CombineShiftRightBytes<16 - count>(u8, bytes, hn::ConcatLowerUpper(u8, bytes, before));
}

/// Compares as signed bytes, so 80-FF are below 00.
HWY_INLINE ByteMask signed_less(Bytes left, Bytes right) {
  return hn::RebindMask(u8, hn::Lt(hn::BitCast(i8, left), hn::BitCast(i8, right)));
}
HWY_INLINE ByteMask is_high(Bytes bytes) { return signed_less(bytes, hn::Zero(u8)); }
HWY_INLINE ByteMask is_byte(Bytes bytes, std::uint8_t wanted) { return hn::Eq(bytes, splat(wanted)); }

/// `low <= byte <= high`, for a range of fewer than 256 values.
HWY_INLINE ByteMask is_between(Bytes bytes, std::uint8_t low, std::uint8_t high) {
  return signed_less(hn::Add(bytes, splat(static_cast<std::uint8_t>(0x80 - low))),
                     splat(static_cast<std::uint8_t>(0x81 + high - low)));
}

/// Bit i is the top bit of byte i.
HWY_INLINE std::uint32_t top_bits(Bytes bytes) {
#if CHARSIFT_X86
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes.raw));
#elif CHARSIFT_SIMD128
  return wasm_i8x16_bitmask(bytes.raw);
#else
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(u8, is_high(bytes), bits);
  return bits[0] | bits[1] << 8U;
#endif
}

/// Bit i is lane i.
HWY_INLINE std::uint32_t bits_of(ByteMask mask) { return top_bits(hn::VecFromMask(u8, mask)); }

HWY_INLINE bool any_high(Bytes bytes) {
#if CHARSIFT_NEON
  return vmaxvq_u8(bytes.raw) >= 0x80;
#else
  return top_bits(bytes) != 0;
#endif
}

/// A step of `marked_vectors`: packs `count` vectors into one, joining neighbouring bytes.
template <std::size_t count, typename Mark>
HWY_INLINE Bytes fold_marks(Mark mark, std::size_t first) {
  if constexpr (count == 1) {
    return CHARSIFT_NEON ? mark(first) : hn::And(mark(first), splat(0x80));
  } else {
    const Bytes front = fold_marks<count / 2>(mark, first), back = fold_marks<count / 2>(mark, first + count / 2);
#if CHARSIFT_X86
    return Bytes{_mm256_packs_epi16(front.raw, back.raw)};  // Saturates, so what is not 0 stays so.
#elif CHARSIFT_SIMD128
    return Bytes{wasm_i8x16_narrow_i16x8(front.raw, back.raw)};
#else
    return Bytes(vpmaxq_u8(front.raw, back.raw));
#endif
  }
}

/// Bit i says whether the vector `mark(i)` has a top bit, for up to 64 vectors.
template <typename Mark>
HWY_INLINE std::uint64_t marked_vectors(std::size_t count, Mark mark) {
  std::uint64_t marked = 0;
  std::size_t i = 0;
  for (; i + 16 <= count; i += 16) {
    const Bytes folded = fold_marks<16>(mark, i);
    const std::uint32_t bits = CHARSIFT_NEON ? top_bits(folded) : ~bits_of(hn::Eq(folded, hn::Zero(u8)));
    marked |= std::uint64_t{(width == 16 ? bits : bits | bits >> 16) & 0xFFFF} << i;
  }
  for (; i < count; ++i) marked |= std::uint64_t{any_high(mark(i))} << i;
  return marked;
}

/// 64 bytes, the unit in which kernels branch.
struct Block {
  static constexpr std::size_t size = 64, parts = size / width;
  Bytes part[parts];

  HWY_INLINE static Block at(const void* from) {
    const auto* bytes = static_cast<const char*>(from);
#if CHARSIFT_X86
    return {{load(bytes), load(bytes + 32)}};
#else
    return {{load(bytes), load(bytes + 16), load(bytes + 32), load(bytes + 48)}};
#endif
  }

  HWY_INLINE void copy_to(void* to) const {
    CHARSIFT_UNROLL(4)
    for (std::size_t i = 0; i < parts; ++i) store(part[i], static_cast<char*>(to) + i * width);
  }

  [[nodiscard]] HWY_INLINE bool is_ascii() const {
    Bytes all = hn::Or(part[0], part[1]);
    if constexpr (parts > 2) all = hn::Or(all, hn::Or(part[parts - 2], part[parts - 1]));
    return !any_high(all);
  }

  /// Bit i says whether `test`, from `Bytes` to `ByteMask`, holds for byte i.
  template <typename Test>
  [[nodiscard]] HWY_INLINE std::uint64_t bits(Test test) const {
#if CHARSIFT_X86
    return bits_of(test(part[0])) | std::uint64_t{bits_of(test(part[1]))} << 32;
#elif CHARSIFT_SIMD128
    return (bits_of(test(part[0])) | bits_of(test(part[1])) << 16) |
           std::uint64_t{bits_of(test(part[2])) | bits_of(test(part[3])) << 16} << 32;
#else
    // NEON has no instruction for this: give each lane its bit, then add neighbours three times.
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t lanes[parts];
    for (std::size_t i = 0; i < parts; ++i) lanes[i] = vandq_u8(hn::VecFromMask(u8, test(part[i])).raw, weights);
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(lanes[0], lanes[1]), vpaddq_u8(lanes[2], lanes[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#endif
  }

  [[nodiscard]] HWY_INLINE std::uint64_t high_bits() const {
#if CHARSIFT_X86
    return top_bits(part[0]) | std::uint64_t{top_bits(part[1])} << 32;
#else
    return bits([](Bytes bytes) HWY_ATTR { return is_high(bytes); });
#endif
  }
};

}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();

#endif
