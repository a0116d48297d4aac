#pragma once

#include <cstdint>
#include <span>

#include "base/compiler.hpp"
#include "base/simd/rows.hpp"
#include "text/detect/language_model.hpp"

// Looks up n-grams in one of the model's two sets of `Weights`. An n-gram has 16 bits for each character, and so has a
// `history`: the last characters of a word so far, in small letters.
namespace charsift::model {

inline constexpr std::uint64_t bigram_mask = 0xFFFF'FFFF, trigram_mask = 0xFFFF'FFFF'FFFF;

constexpr std::uint64_t gram_hash(std::uint64_t gram) noexcept {
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = gram * multiplier;
  return (mixed ^ mixed >> 32) * multiplier;
}

template <typename Table>
constexpr std::size_t first_slot(std::uint64_t hash) noexcept {
  return static_cast<std::size_t>((hash >> 32) * Table::slot_count >> 32);
}

/// Returns the hash of `gram`, and asks for its slot, so that the waits for several overlap.
template <typename Table>
std::uint64_t request_gram(const Table& table, std::uint64_t gram) noexcept {
  const std::uint64_t hash = gram_hash(gram);
  CHARSIFT_PREFETCH(&table.slots[first_slot<Table>(hash)]);
  CHARSIFT_KEEP_CALLS();
  return hash;
}

/// The weights of a word's letters and n-grams. They are found first and added later, so that their waits overlap too.
template <typename Table, std::size_t capacity>
class WeightSum {
 public:
  using Lanes = LaneCosts<Table::lanes>;

  explicit WeightSum(const Table& table) noexcept : table_(table) {}

  void add_row(std::size_t number) noexcept { rows_[row_count_++] = static_cast<std::uint16_t>(number); }

  /// Returns whether any language has the n-gram with this hash.
  bool add_gram(std::uint64_t hash) noexcept {
    const std::uint32_t fingerprint = std::max(static_cast<std::uint32_t>(hash) >> payload_bits, 1U);
    std::size_t place = first_slot<Table>(hash);
    std::uint32_t slot = 0;
    while ((slot = table_.slots[place].value()) >> payload_bits != fingerprint) {
      if (slot == 0) return false;
      if (++place == Table::slot_count) place = 0;
    }
    // No processor can predict which of the three kinds it is, so it is written to each and counted in one.
    const std::uint32_t payload = slot & ((1U << payload_bits) - 1);
    singles_[single_count_] = rows_[row_count_] = static_cast<std::uint16_t>(payload);
    lists_[list_count_] = payload - first_list;
    single_count_ += payload < first_row ? 1 : 0;
    row_count_ += payload >> 16 == 1 ? 1 : 0;
    list_count_ += payload >= first_list ? 1 : 0;
    return true;
  }

  [[nodiscard]] Lanes total() const noexcept {
    Lanes sum = Lanes::zero();
    const auto add = [&sum](std::size_t lane, std::uint32_t weight) {
      sum.by_language[lane] = static_cast<std::int16_t>(sum.by_language[lane] + static_cast<std::int8_t>(weight));
    };
    for (const std::uint32_t start : std::span(lists_.data(), list_count_)) {
      const std::uint8_t* entry = &table_.lists[start];
      for (int left = *entry++; left > 0; --left, entry += 2) add(entry[0], entry[1]);
    }
    for (const std::uint16_t payload : std::span(singles_.data(), single_count_)) add(payload >> 8, payload);
    simd::add_rows(table_.rows[0].data(), {rows_.data(), row_count_}, sum.by_language);
    return sum;
  }

 private:
  static_assert(first_row == 1 << 16 && first_list == 2 << 16);

  const Table& table_;
  std::array<std::uint16_t, capacity + 1> singles_, rows_;
  std::array<std::uint32_t, capacity + 1> lists_;
  std::size_t single_count_ = 0, row_count_ = 0, list_count_ = 0;
};

}  // namespace charsift::model
