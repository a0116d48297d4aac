#include "base/simd/scan.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/simd/text_vector.hpp"

namespace charsift::simd::scalar {
namespace {

std::size_t ascii_prefix(std::string_view bytes) noexcept {
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
    std::memcpy(&word, bytes.data() + at, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (at < bytes.size() && is_ascii(byte_at(bytes, at))) ++at;
  return at;
}

std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  const auto is_plain = [](char c) { return in_range(static_cast<std::uint8_t>(c), 0x20, 0x7F) || is_space(c); };
  return std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
}

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  const auto is_wanted = [&wanted](std::uint8_t byte) { return !is_ascii(byte) && wanted.has(byte & 0x7F); };
  return std::ranges::find_if(bytes, is_wanted) - bytes.begin();
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept { return std::ranges::count(bytes, wanted); }

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// The position of the first byte that `mark` gives a top bit. `bytes` holds at least one vector.
template <typename Mark>
HWY_INLINE std::size_t find_marked(std::string_view bytes, Mark mark) {
  const char* data = bytes.data();
  std::size_t at = 0;
  for (; at + 4 * width <= bytes.size(); at += 4 * width) {
    const Bytes front = hn::Or(mark(load(data + at)), mark(load(data + at + width)));
    const Bytes back = hn::Or(mark(load(data + at + 2 * width)), mark(load(data + at + 3 * width)));
    if (any_high(hn::Or(front, back))) break;
  }
  for (; at < bytes.size(); at += width) {
    at = std::min(at, bytes.size() - width);  // The last vector overlaps the one before.
    if (const std::uint32_t marked = top_bits(mark(load(data + at)))) return at + std::countr_zero(marked);
  }
  return bytes.size();
}

std::size_t ascii_prefix(std::string_view bytes) noexcept {
  if (bytes.size() < width) return scalar::ascii_prefix(bytes);
  return find_marked(bytes, [](Bytes some) HWY_ATTR { return some; });
}

std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  if (bytes.size() < width) return scalar::plain_ascii_prefix(bytes);
  // Only a space equals the entry for its low four bits.
  alignas(16) static constexpr std::uint8_t spaces[16] = {1, 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, '\f', '\r', 0, 0};
  return find_marked(bytes, [](Bytes some) HWY_ATTR {
    const ByteMask space = hn::Eq(hn::TableLookupBytesOr0(load_table(spaces), some), some);
    return hn::VecFromMask(u8, hn::AndNot(space, signed_less(some, splat(0x20))));
  });
}

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  if (bytes.size() < width) return scalar::find_high_byte(bytes, wanted);
  const Bytes rows = load_table(wanted.rows.data());
  return find_marked(bytes, [rows](Bytes some) HWY_ATTR {
    return hn::VecFromMask(u8, hn::Not(is_outside(hn::Xor(some, splat(0x80)), rows)));
  });
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept {
  const auto is_wanted = [wanted](Bytes some) HWY_ATTR { return is_byte(some, static_cast<std::uint8_t>(wanted)); };
  std::size_t count = 0;
  for (; bytes.size() >= Block::size; bytes.remove_prefix(Block::size)) {
    count += std::popcount(Block::at(bytes.data()).bits(is_wanted));
  }
  return count + scalar::count_byte(bytes, wanted);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

std::size_t ascii_prefix(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(ascii_prefix(bytes)); }

std::size_t plain_ascii_prefix(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(plain_ascii_prefix(bytes)); }

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  return CHARSIFT_DISPATCH(find_high_byte(bytes, wanted));
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept {
  return CHARSIFT_DISPATCH(count_byte(bytes, wanted));
}

}  // namespace charsift::simd
