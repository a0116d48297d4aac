#include "base/simd/validate.hpp"

#include <array>

#include "base/compiler.hpp"
#include "base/simd/convert_scalar.hpp"
#include "base/simd/vector.hpp"

namespace charsift::simd::scalar {
namespace {

std::size_t valid_utf8_size(std::string_view bytes) noexcept {
  std::size_t at = 0;
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  while (at < bytes.size()) {
    if (!is_ascii(data[at])) {
      const std::size_t size = FromUtf8::read(data + at, bytes.size() - at).size;
      if (size == 0) break;
      at += size;
    } else if (bytes.size() - at < 8) {
      ++at;
    } else if (const std::uint64_t high = high_bits_at(data + at)) {
      at += bytes_before(high);
    } else {
      at += 8;
      while (bytes.size() - at >= 16 && (high_bits_at(data + at) | high_bits_at(data + at + 8)) == 0) at += 16;
    }
  }
  return at;
}

std::size_t copy_valid_utf8(std::string_view bytes, char* copy) noexcept {
  return bytes.copy(copy, valid_utf8_size(bytes));
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
namespace charsift::simd::vector {
namespace {

// The method is Keiser and Lemire's, "Validating UTF-8 in less than one instruction per byte" (2021): nearly every
// fault shows in the first three nibbles of two neighbouring bytes. Each rule has a bit, and one table for each nibble
// has that bit in the entries that the rule covers.
struct Rule {
  std::uint16_t nibbles[3];  // Sets of values: the first byte's high and low nibble, and the second byte's high one.
};

constexpr std::uint16_t from_to(unsigned low, unsigned high) {
  return static_cast<std::uint16_t>((2U << high) - (1U << low));
}
constexpr std::uint16_t only(unsigned value) { return from_to(value, value); }
constexpr std::uint16_t any = from_to(0, 0xF), trail = from_to(8, 0xB), not_trail = any ^ trail;

constexpr Rule rules[8] = {
    {from_to(0xC, 0xF), any, not_trail},              // A lead with no trail.
    {from_to(0, 7), any, trail},                      // A trail after ASCII.
    {only(0xC), from_to(0, 1), trail},                // Overlong in two bytes.
    {only(0xE), only(0), from_to(8, 9)},              // Overlong in three.
    {only(0xE), only(0xD), from_to(0xA, 0xB)},        // A surrogate.
    {only(0xF), only(0) | from_to(5, 0xF), only(8)},  // Overlong in four, or above U+10FFFF.
    {only(0xF), from_to(4, 0xF), from_to(9, 0xB)},    // Above U+10FFFF.
    {trail, any, trail},                              // Two trails: right only in a third or fourth byte.
};

alignas(16) constexpr auto rule_tables = [] {
  std::array<std::array<std::uint8_t, 16>, 3> tables{};
  for (unsigned bit = 0; bit < 8; ++bit) {
    for (unsigned entry = 0; entry < 48; ++entry) {
      if ((rules[bit].nibbles[entry / 16] >> entry % 16 & 1) != 0) {
        tables[entry / 16][entry % 16] |= static_cast<std::uint8_t>(1U << bit);
      }
    }
  }
  return tables;
}();

}  // namespace
}  // namespace charsift::simd::vector

HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// Not zero where a byte cannot follow the three before it.
HWY_INLINE Bytes find_faults(Bytes back_3, Bytes back_2, Bytes back_1, Bytes bytes) {
  const Bytes by_high = hn::TableLookupBytes(load_table(rule_tables[0].data()), shift_right<4>(back_1));
  const Bytes by_low = hn::TableLookupBytes(load_table(rule_tables[1].data()), hn::And(back_1, splat(0x0F)));
  const Bytes by_own = hn::TableLookupBytes(load_table(rule_tables[2].data()), shift_right<4>(bytes));
  const Bytes third = hn::SaturatedSub(back_2, splat(0xE0 - 0x80)),
              fourth = hn::SaturatedSub(back_3, splat(0xF0 - 0x80));
  return hn::Xor(hn::And(hn::And(by_high, by_low), by_own), hn::And(hn::Or(third, fourth), splat(0x80)));
}

HWY_INLINE Bytes find_faults(const char* at) { return find_faults(load(at - 3), load(at - 2), load(at - 1), load(at)); }

HWY_INLINE Bytes find_faults(Bytes before, Bytes bytes) {
  return find_faults(earlier<3>(before, bytes), earlier<2>(before, bytes), earlier<1>(before, bytes), bytes);
}

HWY_INLINE bool is_clear(Bytes faults) { return hn::AllTrue(u8, hn::Eq(faults, hn::Zero(u8))); }
HWY_INLINE std::size_t first_fault(Bytes faults) { return std::countr_one(bits_of(hn::Eq(faults, hn::Zero(u8)))); }

HWY_INLINE Bytes find_block_faults(const char* at) {
  Bytes faults = find_faults(load(at - width), load(at));  // Loads across the edge of a cache line are slower.
  CHARSIFT_UNROLL(4)
  for (std::size_t i = width; i < Block::size; i += width) faults = hn::Or(faults, find_faults(at + i));
  return faults;
}

// The functions below call `pass(offset, vector)` with vectors that cover all the bytes that they move over.

// Moves `at`, which is at least 3, up to `end`; or up to a fault, and returns false.
template <typename Pass>
HWY_INLINE bool check_vectors(std::string_view bytes, std::size_t& at, std::size_t end, Pass pass) {
  for (; at < end; at += width) {
    at = std::min(at, bytes.size() - width);  // The last vector overlaps the one before.
    const Bytes faults = find_faults(bytes.data() + at);
    pass(at, load(bytes.data() + at));
    if (is_clear(faults)) continue;
    at += first_fault(faults);
    return false;
  }
  return true;
}

// Moves `at` to shortly before a fault or the end. Sorting out the blocks of ASCII first avoids a branch that
// cannot be predicted; after a round with few of them, the next blocks are all checked.
template <typename Pass>
HWY_INLINE void check_blocks(std::string_view bytes, std::size_t& at, Pass pass) {
  const char* const data = bytes.data();
  while (bytes.size() - at >= Block::size) {
    const std::size_t count = std::min<std::size_t>(64, (bytes.size() - at) / Block::size);
    std::uint64_t mixed = marked_vectors(count, [data, pass, start = at](std::size_t i) HWY_ATTR {
      const std::size_t block = start + i * Block::size;
      Bytes all = load(data + block - 1);  // The block before may end in an unfinished character.
      CHARSIFT_UNROLL(4)
      for (std::size_t part = 0; part < Block::size; part += width) {
        const Bytes some = load(data + block + part);
        all = hn::Or(all, some);
        pass(block + part, some);
      }
      return all;
    });
    const std::size_t unsorted = std::popcount(mixed) > 48 ? 32768 : 0;
    for (; mixed != 0; mixed &= mixed - 1) {
      const std::size_t offset = std::countr_zero(mixed) * Block::size;
      if (is_clear(find_block_faults(data + at + offset))) continue;
      at += offset;
      return;
    }
    at += count * Block::size;
    for (const std::size_t end = std::min(at + unsorted, bytes.size()); end - at >= 2 * Block::size;
         at += 2 * Block::size) {
      if (!is_clear(hn::Or(find_block_faults(data + at), find_block_faults(data + at + Block::size)))) return;
      CHARSIFT_UNROLL(8)
      for (std::size_t part = 0; part < 2 * Block::size; part += width) pass(at + part, load(data + at + part));
    }
  }
}

// The position of the first byte that cannot follow those before it, or else the end.
template <typename Pass>
HWY_INLINE std::size_t find_fault(std::string_view bytes, Pass pass) {
  const Bytes first = load(bytes.data()), faults = find_faults(hn::Zero(u8), first);
  pass(0, first);
  if (!is_clear(faults)) return first_fault(faults);
  // The first vectors go one by one, so that little is wasted on input that is full of faults.
  std::size_t at = width;
  if (!check_vectors(bytes, at, std::min<std::size_t>(bytes.size(), 128), pass) || at == bytes.size()) return at;
  at -= reinterpret_cast<std::uintptr_t>(bytes.data() + at) % Block::size;
  check_blocks(bytes, at, pass);
  check_vectors(bytes, at, bytes.size(), pass);
  return at;
}

template <typename Pass>
HWY_INLINE std::size_t pass_valid_utf8(std::string_view bytes, Pass pass) {
  // All before that is right, except that the last character may be unfinished.
  const std::size_t end = find_fault(bytes, pass);
  const auto back = [&](std::size_t count) { return end >= count ? byte_at(bytes, end - count) : 0; };
  return end - ((back(1) >= 0xC0) + 2 * (back(2) >= 0xE0) + 3 * (back(3) >= 0xF0));
}

std::size_t valid_utf8_size(std::string_view bytes) noexcept {
  if (bytes.size() < width + 3) return scalar::valid_utf8_size(bytes);
  return pass_valid_utf8(bytes, [](std::size_t /*at*/, Bytes /*some*/) HWY_ATTR {});
}

std::size_t copy_valid_utf8(std::string_view bytes, char* copy) noexcept {
  if (bytes.size() < width + 3) return scalar::copy_valid_utf8(bytes, copy);
  return pass_valid_utf8(bytes, [copy](std::size_t at, Bytes some) HWY_ATTR { store(some, copy + at); });
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

std::size_t valid_utf8_size(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(valid_utf8_size(bytes)); }

std::size_t copy_valid_utf8(std::string_view bytes, char* copy) noexcept {
  return CHARSIFT_DISPATCH(copy_valid_utf8(bytes, copy));
}

}  // namespace charsift::simd
