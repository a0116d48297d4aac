#include "base/simd/scan.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/simd/text_vector.hpp"
#include "base/utf8.hpp"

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

template <bool stops_at_tilde>
std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  const auto is_plain = [](char c) {
    return (in_range(static_cast<std::uint8_t>(c), 0x20, 0x7F) && !(stops_at_tilde && c == '~')) || is_space(c);
  };
  return std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
}

std::size_t copy_plain_ascii(std::string_view bytes, char* copy) noexcept {
  return bytes.copy(copy, plain_ascii_prefix<true>(bytes));
}

std::size_t find_control(std::string_view bytes) noexcept {
  const auto is_control = [](std::uint8_t byte) { return byte < 0x20 && !in_range(byte, '\t', '\r'); };
  return std::ranges::find_if(bytes, is_control) - bytes.begin();
}

std::size_t find_tag_start(std::string_view bytes, char letter) noexcept {
  for (std::size_t at = bytes.find('<'); at != bytes.npos && at + 1 < bytes.size(); at = bytes.find('<', at + 1)) {
    if ((bytes[at + 1] | 0x20) == letter) return at;
  }
  return bytes.size();
}

std::size_t find_ascii_before_utf8(std::string_view bytes) noexcept {
  for (std::size_t at = 0; at + 2 < bytes.size(); ++at) {
    if (in_range(byte_at(bytes, at + 1), 0xC2, 0xF4) && is_ascii(byte_at(bytes, at)) && is_utf8_trail(bytes[at + 2]))
      return at;
  }
  return bytes.size();
}

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  const auto is_wanted = [&wanted](std::uint8_t byte) { return !is_ascii(byte) && wanted.has(byte & 0x7F); };
  return std::ranges::find_if(bytes, is_wanted) - bytes.begin();
}

void list_high_bytes(std::string_view bytes, HighPlaces& found, std::size_t at = 0, std::size_t count = 0) noexcept {
  while (count < HighPlaces::enough && (at += ascii_prefix(bytes.substr(at))) < bytes.size()) {
    found.places[count++] = static_cast<std::uint32_t>(at++);
  }
  found.count = count;
}

std::size_t list_run_edges(std::string_view bytes, std::uint32_t* edges) noexcept {
  const auto is_high_at = [bytes](std::size_t at) { return at < bytes.size() && !is_ascii(byte_at(bytes, at)); };
  std::size_t count = 0;
  for (std::size_t at = 0; (at += ascii_prefix(bytes.substr(at))) < bytes.size();) {
    edges[count++] = static_cast<std::uint32_t>(at);
    while (is_high_at(at) || (is_high_at(at + 1) && bytes[at] == ' ')) ++at;
    edges[count++] = static_cast<std::uint32_t>(at);
  }
  return count;
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept { return std::ranges::count(bytes, wanted); }

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

// The position of the first byte that `mark` gives a top bit. That is given where a vector starts, and may read `ahead`
// bytes beyond its end. `bytes` holds at least that much.
template <std::size_t ahead, typename Mark>
HWY_INLINE std::size_t find_marked_at(std::string_view bytes, Mark mark) {
  const char* data = bytes.data();
  const std::size_t size = bytes.size() - ahead;
  std::size_t at = 0;
  if (size >= 8 * width) {
    if (const std::uint32_t marked = top_bits(mark(data))) return std::countr_zero(marked);
    at = width - reinterpret_cast<std::uintptr_t>(data) % width;  // Loads across the edge of a cache line are slower.
  }
  for (; at + 4 * width <= size; at += 4 * width) {
    const Bytes front = hn::Or(mark(data + at), mark(data + at + width));
    const Bytes back = hn::Or(mark(data + at + 2 * width), mark(data + at + 3 * width));
    if (any_high(hn::Or(front, back))) break;
  }
  for (; at < size; at += width) {
    at = std::min(at, size - width);  // The last vector overlaps the one before.
    if (const std::uint32_t marked = top_bits(mark(data + at))) return at + std::countr_zero(marked);
  }
  return bytes.size();
}

// The same for a `mark` that is given the vector.
template <typename Mark>
HWY_INLINE std::size_t find_marked(std::string_view bytes, Mark mark) {
  return find_marked_at<0>(bytes, [mark](const char* at) HWY_ATTR { return mark(load(at)); });
}

std::size_t ascii_prefix(std::string_view bytes) noexcept {
  if (bytes.size() < width) return scalar::ascii_prefix(bytes);
  return find_marked(bytes, [](Bytes some) HWY_ATTR { return some; });
}

template <bool stops_at_tilde>
HWY_INLINE Bytes mark_not_plain(Bytes some) {
  // Only an exception to the rule that 20-7F are plain equals the entry for its low four bits.
  alignas(16) static constexpr std::uint8_t exceptions[16] = {
      1, 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, '\f', '\r', stops_at_tilde ? '~' : 0, 0};
  const Bytes index = CHARSIFT_X86 ? some : low_halves(some);  // x86 ignores the other bits, or gives 0.
  const ByteMask is_exception = hn::Eq(hn::TableLookupBytes(load_table(exceptions), index), some);
  return hn::VecFromMask(u8, hn::Xor(is_exception, signed_less(some, splat(0x20))));
}

template <bool stops_at_tilde>
std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  if (bytes.size() < width) return scalar::plain_ascii_prefix<stops_at_tilde>(bytes);
  return find_marked(bytes, [](Bytes some) HWY_ATTR { return mark_not_plain<stops_at_tilde>(some); });
}

std::size_t copy_plain_ascii(std::string_view bytes, char* copy) noexcept {
  if (bytes.size() < width) return scalar::copy_plain_ascii(bytes, copy);
  return find_marked_at<0>(bytes, [start = bytes.data(), copy](const char* at) HWY_ATTR {
    const Bytes some = load(at);
    store(some, copy + (at - start));
    return mark_not_plain<true>(some);
  });
}

std::size_t find_control(std::string_view bytes) noexcept {
  if (bytes.size() < width) return scalar::find_control(bytes);
  return find_marked(bytes, [](Bytes some) HWY_ATTR {
    return hn::VecFromMask(u8, hn::AndNot(is_between(some, '\t', '\r'), is_between(some, 0, 0x1F)));
  });
}

std::size_t find_tag_start(std::string_view bytes, char letter) noexcept {
  if (bytes.size() < width + 1) return scalar::find_tag_start(bytes, letter);
  return find_marked_at<1>(bytes, [small = splat(static_cast<std::uint8_t>(letter))](const char* at) HWY_ATTR {
    return hn::VecFromMask(u8, hn::And(is_byte(load(at), '<'), hn::Eq(hn::Or(load(at + 1), splat(0x20)), small)));
  });
}

std::size_t find_ascii_before_utf8(std::string_view bytes) noexcept {
  if (bytes.size() < width + 2) return scalar::find_ascii_before_utf8(bytes);
  return find_marked_at<2>(bytes, [](const char* at) HWY_ATTR {
    const ByteMask is_pair = hn::And(is_between(load(at + 1), 0xC2, 0xF4), signed_less(load(at + 2), splat(0xC0)));
    return hn::AndNot(load(at), hn::VecFromMask(u8, is_pair));
  });
}

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  if (bytes.size() < width) return scalar::find_high_byte(bytes, wanted);
  const Bytes rows = load_table(wanted.rows.data());
  return find_marked(bytes, [rows](Bytes some) HWY_ATTR {
    return hn::VecFromMask(u8, hn::Not(is_outside(hn::Xor(some, splat(0x80)), rows)));
  });
}

// Writes `offset` plus the place of each bit, and returns how many. It writes `step` at a time, and so up to that many
// more, to spare branches that are a toss-up.
template <int step>
HWY_INLINE std::size_t list_bits(std::uint64_t bits, std::size_t offset, std::uint32_t* place) {
  const std::size_t count = std::popcount(bits);
  do {
    CHARSIFT_UNROLL(8)
    for (int i = 0; i < step; ++i, bits &= bits - 1)
      *place++ = static_cast<std::uint32_t>(offset + std::countr_zero(bits));
  } while (bits != 0);
  return count;
}

// Blocks of ASCII are sorted out first, for the same reason.
void list_high_bytes(std::string_view bytes, HighPlaces& found) noexcept {
  std::size_t at = 0, count = 0;
  while (bytes.size() - at >= Block::size) {
    const char* const start = bytes.data() + at;
    const std::size_t blocks = std::min<std::size_t>(16, (bytes.size() - at) / Block::size);
    std::uint64_t mixed = marked_vectors(blocks, [start](std::size_t i) HWY_ATTR {
      const Block block = Block::at(start + i * Block::size);
      Bytes all = block.part[0];
      for (std::size_t part = 1; part < Block::parts; ++part) all = hn::Or(all, block.part[part]);
      return all;
    });
    for (; mixed != 0; mixed &= mixed - 1) {
      const std::size_t offset = at + std::countr_zero(mixed) * Block::size;
      count += list_bits<4>(Block::at(bytes.data() + offset).high_bits(), offset, &found.places[count]);
      if (count < HighPlaces::enough) continue;
      found.count = count;
      return;
    }
    at += blocks * Block::size;
  }
  scalar::list_high_bytes(bytes, found, at, count);
}

std::size_t list_run_edges(std::string_view bytes, std::uint32_t* edges) noexcept {
  std::array<char, Block::size> padded{};
  if (bytes.size() < Block::size) bytes.copy(padded.data(), bytes.size());
  const char* const data = bytes.size() < Block::size ? padded.data() : bytes.data();
  const std::size_t last_block = std::max(bytes.size(), Block::size) - Block::size;
  std::size_t count = 0;
  std::uint64_t was_high = 0, was_in_run = 0;
  for (std::size_t at = 0; at < bytes.size(); at += Block::size) {
    const std::size_t start = std::min(at, last_block);  // The last block overlaps the one before.
    const Block block = Block::at(data + start);
    const std::uint64_t high = block.high_bits() >> (at - start);
    const std::uint64_t spaces = block.bits([](Bytes some) HWY_ATTR { return is_byte(some, ' '); }) >> (at - start);
    const std::uint64_t next_high = at < last_block ? byte_at(bytes, at + Block::size) >> 7 : 0;
    const std::uint64_t in_run = high | (spaces & (high << 1 | was_high) & (high >> 1 | next_high << 63));
    count += list_bits<8>(in_run ^ (in_run << 1 | was_in_run), at, edges + count);
    was_high = high >> 63;
    was_in_run = in_run >> 63;
  }
  edges[count] = static_cast<std::uint32_t>(bytes.size());
  return count + was_in_run;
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

std::size_t plain_ascii_prefix(std::string_view bytes) noexcept {
  return CHARSIFT_DISPATCH(plain_ascii_prefix<false>(bytes));
}

std::size_t plain_ascii_before_tilde(std::string_view bytes) noexcept {
  return CHARSIFT_DISPATCH(plain_ascii_prefix<true>(bytes));
}

std::size_t copy_plain_ascii(std::string_view bytes, char* copy) noexcept {
  return CHARSIFT_DISPATCH(copy_plain_ascii(bytes, copy));
}

std::size_t find_control(std::string_view bytes) noexcept { return CHARSIFT_DISPATCH(find_control(bytes)); }

std::size_t find_tag_start(std::string_view bytes, char letter) noexcept {
  return CHARSIFT_DISPATCH(find_tag_start(bytes, letter));
}

std::size_t find_ascii_before_utf8(std::string_view bytes) noexcept {
  return CHARSIFT_DISPATCH(find_ascii_before_utf8(bytes));
}

std::size_t find_high_byte(std::string_view bytes, const AsciiSet& wanted) noexcept {
  return CHARSIFT_DISPATCH(find_high_byte(bytes, wanted));
}

void list_high_bytes(std::string_view bytes, HighPlaces& found) noexcept {
  CHARSIFT_DISPATCH(list_high_bytes(bytes, found));
}

std::size_t list_run_edges(std::string_view bytes, std::uint32_t* edges) noexcept {
  return CHARSIFT_DISPATCH(list_run_edges(bytes, edges));
}

std::size_t count_byte(std::string_view bytes, char wanted) noexcept {
  return CHARSIFT_DISPATCH(count_byte(bytes, wanted));
}

}  // namespace charsift::simd
