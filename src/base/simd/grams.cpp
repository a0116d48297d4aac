#include "base/simd/grams.hpp"

#include <algorithm>

#include "base/simd/rows.hpp"
#include "base/simd/rows_vector.hpp"

namespace charsift::simd::scalar {
namespace {

constexpr std::uint32_t payload_mask = (1U << GramTable::payload_bits) - 1;

// The slot with this fingerprint, or 0.
std::uint32_t find_slot(const GramTable& table, std::size_t place, std::uint32_t fingerprint) noexcept {
  for (;; ++place) {
    if (place == table.slot_count) place = 0;
    const std::uint8_t* bytes = table.slots + 4 * place;
    const std::uint32_t slot = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::uint32_t{bytes[3]} << 24;
    if (slot == 0 || slot >> GramTable::payload_bits == fingerprint) return slot;
  }
}

void add_weight(std::int16_t& sum, std::uint32_t weight) noexcept {
  sum = static_cast<std::int16_t>(sum + static_cast<std::int8_t>(weight));
}

void sum_terms(Terms& terms, std::span<std::int16_t> sums) noexcept {
  const GramTable& table = terms.table;
  std::ranges::fill(sums, 0);
  std::uint32_t slot = 0;
  for (const Terms::Gram& gram : std::span(terms.grams.data(), terms.gram_count)) {
    if (gram.needs_last && slot == 0) continue;
    slot = find_slot(table, gram.place, gram.fingerprint);
    const std::uint32_t payload = slot & payload_mask;
    if (payload < GramTable::first_row) {
      add_weight(sums[payload >> 8], payload);
    } else if (payload < GramTable::first_list) {
      terms.add_row(payload - GramTable::first_row);
    } else {
      const std::uint8_t* entry = table.lists + (payload - GramTable::first_list);
      for (int left = *entry++; left > 0; --left, entry += 2) add_weight(sums[entry[0]], entry[1]);
    }
  }
  add_rows(table.rows, {terms.rows.data(), terms.row_count}, sums);
}

}  // namespace
}  // namespace charsift::simd::scalar

#if CHARSIFT_VECTORS
HWY_BEFORE_NAMESPACE();
namespace charsift::simd::vector {
namespace {

HWY_INLINE std::uint32_t find_slot(const GramTable& table, std::size_t place, std::uint32_t fingerprint) {
  for (; HWY_LIKELY(place + width / 4 <= table.slot_count); place += width / 4) {
    const std::uint8_t* const bytes = table.slots + 4 * place;
    const auto slots = hn::BitCast(u32, load(bytes));
    const auto is_own = hn::Eq(hn::ShiftRight<GramTable::payload_bits>(slots), hn::Set(u32, fingerprint));
    const auto ends = hn::VecFromMask(u32, hn::Or(is_own, hn::Eq(slots, hn::Zero(u32))));
    const std::uint32_t end_bits = top_bits(hn::BitCast(u8, ends));
    if (HWY_UNLIKELY(end_bits == 0)) continue;
    std::uint32_t slot = 0;
    std::memcpy(&slot, bytes + std::countr_zero(end_bits), sizeof slot);
    return slot;
  }
  return scalar::find_slot(table, place, fingerprint);
}

// No branch depends on what is found, because no processor could predict it. That also lets the waits for the table's
// memory overlap.
void sum_terms(Terms& terms, std::span<std::int16_t> sums) noexcept {
  static_assert(GramTable::first_row == 1 << 16 && GramTable::first_list == 2 << 16);
  const GramTable table = terms.table;
  std::uint32_t payloads[Terms::most_grams];
  const std::size_t count = terms.gram_count;
  std::uint32_t slot = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Terms::Gram& gram = terms.grams[i];
    const auto is_void = static_cast<std::uint32_t>(gram.needs_last) & static_cast<std::uint32_t>(slot == 0);
    slot = find_slot(table, gram.place, gram.fingerprint) & (is_void - 1);
    payloads[i] = slot & scalar::payload_mask;
  }

  // Each is written as all three kinds, and counted as one.
  std::uint16_t entries[Terms::most_grams * GramTable::longest_list + width];  // A weight above its lane.
  std::uint32_t lists[Terms::most_grams + 1];
  std::size_t entry_count = 0, list_count = 0, row_count = terms.row_count;
  for (const std::uint32_t payload : std::span(payloads, count)) {
    const auto low_half = static_cast<std::uint16_t>(payload);
    entries[entry_count] = std::rotl(low_half, 8);
    terms.rows[row_count] = low_half;
    lists[list_count] = payload;
    const std::uint32_t is_list = (GramTable::first_list - 1 - payload) >> 31,
                        is_row_or_list = (GramTable::first_row - 1 - payload) >> 31, is_any = (0 - payload) >> 31;
    entry_count += is_any - is_row_or_list;
    row_count += is_row_or_list - is_list;
    list_count += is_list;
    CHARSIFT_PREFETCH(table.rows + (low_half & (is_list - is_row_or_list)) * sums.size());
    CHARSIFT_PREFETCH(table.lists + ((payload - GramTable::first_list) & (0 - is_list)));
  }
  for (const std::uint32_t payload : std::span(lists, list_count)) {
    const std::uint8_t* const list = table.lists + (payload - GramTable::first_list);
    std::memcpy(&entries[entry_count], list + 1, 16);
    if (list[0] > 8) std::memcpy(&entries[entry_count + 8], list + 17, 2 * GramTable::longest_list - 16);
    entry_count += list[0];
  }
  sum_rows<false>(table.rows, {terms.rows.data(), row_count}, sums);
  for (const std::uint16_t entry : std::span(entries, entry_count)) scalar::add_weight(sums[entry & 0xFF], entry >> 8);
}

}  // namespace
}  // namespace charsift::simd::vector
HWY_AFTER_NAMESPACE();
#endif

namespace charsift::simd {

void sum_terms(Terms& terms, std::span<std::int16_t> sums) noexcept { CHARSIFT_DISPATCH(sum_terms(terms, sums)); }

}  // namespace charsift::simd
