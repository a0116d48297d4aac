#include "base/simd/text_normal.hpp"

#include <algorithm>

#include "base/compiler.hpp"
#include "base/simd/text_vector.hpp"
#include "base/utf8.hpp"

namespace charsift::simd::scalar {
namespace {

// Checks the characters that start from `at` and before `until`, and returns where it stopped.
std::size_t check(std::string_view text, std::size_t at, std::size_t until, const QuickCheckTable& table) noexcept {
  for (std::uint8_t previous = 0; at < until;) {
    const std::uint8_t lead = byte_at(text, at);
    const std::size_t size = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : 3;
    if (lead >= 0xF0 || size > text.size() - at) break;
    std::uint8_t rank = 0;
    if (size > 1) {
      if (!is_utf8_trail(text[at + 1]) || !is_utf8_trail(text[at + size - 1])) break;
      std::string_view character = text.substr(at);
      rank = table.ranks[take_code_point(character)];
    }
    if (rank == QuickCheckTable::fails || (rank != 0 && rank < previous)) break;
    previous = rank;
    at += size;
  }
  return at;
}

std::size_t quick_check_prefix(std::string_view text, const QuickCheckTable& table) noexcept {
  return check(text, 0, text.size(), table);
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

constexpr std::size_t batch = 8 * Block::size;

// Stores, for each of 64 bytes, the code point of the two- or three-byte character that would start there.
HWY_INLINE void decode_everywhere(const char* block, std::uint16_t* code_points) {
  const hn::Rebind<std::uint8_t, decltype(u16)> narrow;
  const auto widen = [&](const char* at) HWY_ATTR {
    return hn::PromoteTo(u16, hn::LoadU(narrow, reinterpret_cast<const std::uint8_t*>(at)));
  };
  const auto append = [](auto value, auto trail)
                          HWY_ATTR { return hn::Or(hn::ShiftLeft<6>(value), hn::And(trail, hn::Set(u16, 0x3F))); };
  CHARSIFT_UNROLL(8)
  for (std::size_t at = 0; at < Block::size; at += width / 2) {
    const auto lead = widen(block + at);
    const auto two = append(hn::And(lead, hn::Set(u16, 0x1F)), widen(block + at + 1));
    const auto is_three = hn::RebindMask(u16, hn::Gt(hn::BitCast(i16, lead), hn::Set(i16, 0xDF)));
    hn::StoreU(hn::IfThenElse(is_three, append(two, widen(block + at + 2)), two), u16, code_points + at);
  }
}

// Whether some blocks surely pass. Most scripts are cleared by their lead bytes alone. The ranks of the other
// characters are looked up eight at a time with no branch on any, then compared with their neighbours in vectors.
// Marks that have only cleared characters between them can raise a false alarm.
bool passes(const char* block, const char* end, const QuickCheckTable& table, std::uint8_t& previous) noexcept {
  const Bytes leads = load_table(table.leads.rows.data());
  const auto is_cleared = [leads](Bytes bytes) HWY_ATTR { return is_outside(hn::Xor(bytes, splat(0x80)), leads); };
  std::uint16_t code_points[Block::size + 1];
  code_points[Block::size] = 0;  // What an exhausted mask finds.
  std::uint8_t ranks[1 + batch + width];
  ranks[0] = previous;
  std::size_t count = 1;
  Bytes highest = hn::Zero(u8);
  for (; block < end; block += Block::size) {
    const Block bytes = Block::at(block);
    for (const Bytes part : bytes.part) highest = hn::Max(highest, part);
    std::uint64_t open = ~bytes.bits(is_cleared);
    if (open == 0) continue;
    decode_everywhere(block, code_points);
    std::uint8_t* rank = ranks + count;
    count += std::popcount(open);
    while (open != 0) {
      CHARSIFT_UNROLL(8)
      for (int i = 0; i < 8; ++i, open &= open - 1) *rank++ = table.ranks[code_points[std::countr_zero(open)]];
    }
  }
  store(hn::Zero(u8), ranks + count);
  previous = ranks[count - 1];
  Bytes faults = hn::SaturatedSub(highest, splat(0xEF));
  for (std::size_t at = 1; at < count; at += width) {
    const Bytes rank = load(ranks + at);
    const Bytes fall = hn::Min(rank, hn::SaturatedSub(load(ranks + at - 1), rank));
    faults = hn::Or(faults, hn::Or(fall, hn::VecFromMask(u8, is_byte(rank, QuickCheckTable::fails))));
  }
  return hn::AllTrue(u8, is_byte(faults, 0));
}

std::size_t quick_check_prefix(std::string_view text, const QuickCheckTable& table) noexcept {
  // The twin starts with the last character that began before `at`, whose class the next one is compared with.
  const auto check_exactly = [&](std::size_t at, std::size_t until) HWY_ATTR {
    std::size_t start = at - std::min<std::size_t>(at, 1);
    while (start > 0 && at - start < 3 && is_utf8_trail(text[start])) --start;
    return scalar::check(text, start, until, table);
  };
  std::size_t at = 0;
  for (std::uint8_t previous = 0; text.size() - at >= Block::size + 2;) {
    const std::size_t end = at + std::min(batch, (text.size() - at - 2) / Block::size * Block::size);
    if (!passes(&text[at], &text[end], table, previous)) {
      if (const std::size_t stop = check_exactly(at, end); stop < end) return stop;
    }
    at = end;
  }
  return check_exactly(at, text.size());
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

std::size_t quick_check_prefix(std::string_view text, const QuickCheckTable& table) noexcept {
  return CHARSIFT_DISPATCH(quick_check_prefix(text, table));
}

}  // namespace charsift::simd
