#include "simd/validate.hpp"

#include <array>

#include "simd/convert_scalar.hpp"
#include "simd/vector.hpp"

namespace charsift::simd::scalar {
namespace {

// The bytes before `at` are known to be valid.
std::size_t valid_utf8_size(std::string_view bytes, std::size_t at = 0) noexcept {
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

// Not zero where a byte cannot follow the three before it, which must be readable.
HWY_INLINE Bytes find_faults(const char* at) {
  const Bytes before = load(at - 1);
  const Bytes by_high = hn::TableLookupBytes(load_table(rule_tables[0].data()), hn::ShiftRight<4>(before));
  const Bytes by_low = hn::TableLookupBytes(load_table(rule_tables[1].data()), hn::And(before, splat(0x0F)));
  const Bytes by_own = hn::TableLookupBytes(load_table(rule_tables[2].data()), hn::ShiftRight<4>(load(at)));
  const Bytes third = hn::SaturatedSub(load(at - 2), splat(0xE0 - 0x80));
  const Bytes fourth = hn::SaturatedSub(load(at - 3), splat(0xF0 - 0x80));
  return hn::Xor(hn::And(hn::And(by_high, by_low), by_own), hn::And(hn::Or(third, fourth), splat(0x80)));
}

HWY_INLINE bool has_faults(Bytes faults) { return !hn::AllTrue(u8, hn::Eq(faults, hn::Zero(u8))); }

HWY_INLINE bool block_has_faults(const char* at) {
  Bytes faults = find_faults(at);
#pragma GCC unroll 4
  for (std::size_t i = width; i < Block::size; i += width) faults = hn::Or(faults, find_faults(at + i));
  return has_faults(faults);
}

// Checks from `at`, which is at least 3. Returns the start of the first block or vector with a fault, or else the end.
HWY_INLINE std::size_t skip_faultless(std::string_view bytes, std::size_t at) {
  const char* const data = bytes.data();
  // Sorting out the blocks of ASCII first avoids a branch that cannot be predicted. The rounds grow, so that little is
  // wasted on input that is full of faults.
  for (std::size_t most = 4; bytes.size() - at >= Block::size; most = std::min<std::size_t>(4 * most, 64)) {
    const std::size_t count = std::min(most, (bytes.size() - at) / Block::size);
    std::uint64_t mixed = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      const char* const start = data + at + i * Block::size;
      Block block = Block::at(start);
      block.part[0] = hn::Or(block.part[0], load(start - 1));  // The block before may end in an unfinished character.
      mixed |= std::uint64_t{!block.is_ascii()} << i;
    }
    for (; mixed != 0; mixed &= mixed - 1) {
      const std::size_t start = at + std::countr_zero(mixed) * Block::size;
      if (block_has_faults(data + start)) return start;
    }
    at += count * Block::size;
  }
  for (; at < bytes.size(); at += width) {
    if (has_faults(find_faults(data + std::min(at, bytes.size() - width)))) return at;
  }
  return bytes.size();
}

std::size_t valid_utf8_size(std::string_view bytes) noexcept {
  if (bytes.size() < width + 3) return scalar::valid_utf8_size(bytes);
  if (any_high(load(bytes.data()))) {
    char padded[2 * width] = {};
    store(load(bytes.data()), padded + width);
    if (has_faults(find_faults(padded + width))) return scalar::valid_utf8_size(bytes);
  }
  // Aligned loads are faster; going back a little for them costs nothing.
  const std::size_t aligned = width - reinterpret_cast<std::uintptr_t>(bytes.data()) % width;
  std::size_t at = skip_faultless(bytes, aligned >= 3 ? aligned : width) - 1;
  while (at > 0 && is_utf8_trail(bytes[at])) --at;  // The last character checked may be unfinished.
  return scalar::valid_utf8_size(bytes, at);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

std::size_t valid_utf8_size(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(valid_utf8_size(bytes)); }

}  // namespace charsift::simd
