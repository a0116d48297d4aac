#pragma once

#include <cstdint>
#include <span>

#include "base/compiler.hpp"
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
constexpr std::size_t first_slot(std::uint64_t gram) noexcept {
  return static_cast<std::size_t>((gram_hash(gram) >> 32) * Table::slot_count >> 32);
}

/// Asks for the bigram and the trigram that end `history`.
template <typename Table>
void prefetch_grams(const Table& table, std::uint64_t history) noexcept {
  CHARSIFT_PREFETCH(&table.slots[first_slot<Table>(history & bigram_mask)]);
  CHARSIFT_PREFETCH(&table.slots[first_slot<Table>(history & trigram_mask)]);
  CHARSIFT_KEEP_CALLS();
}

/// N-grams are looked up first and added later, so that the waits for their weights overlap.
template <typename Table, std::size_t capacity>
class FoundGrams {
 public:
  explicit FoundGrams(const Table& table) noexcept : table_(table) {}

  /// Returns whether any language has it.
  bool find(std::uint64_t gram) noexcept {
    const std::uint32_t fingerprint = std::max(static_cast<std::uint32_t>(gram_hash(gram)) >> payload_bits, 1U);
    std::size_t place = first_slot<Table>(gram);
    std::uint32_t slot = 0;
    while ((slot = table_.slots[place].value()) >> payload_bits != fingerprint) {
      if (slot == 0) return false;
      if (++place == Table::slot_count) place = 0;
    }
    const std::uint32_t payload = payloads_[size_++] = slot & ((1U << payload_bits) - 1);
    if (payload >= first_list) {
      CHARSIFT_PREFETCH(&table_.lists[payload - first_list]);
    } else if (payload >= first_row) {
      CHARSIFT_PREFETCH(&table_.rows[payload - first_row]);
    }
    return true;
  }

  /// The bigram and the trigram that end `history`. The model has no trigram without its last two characters.
  void find_context(std::uint64_t history) noexcept {
    const std::uint64_t bigram = history & bigram_mask, trigram = history & trigram_mask;
    if (bigram > 0xFFFF && find(bigram) && trigram != bigram) find(trigram);
  }

  void add_to(LaneCosts<Table::lanes>& costs) const noexcept {
    const auto add = [&costs](std::size_t lane, std::uint32_t weight) {
      costs.by_language[lane] = static_cast<std::int16_t>(costs.by_language[lane] + static_cast<std::int8_t>(weight));
    };
    for (const std::uint32_t payload : std::span(payloads_.data(), size_)) {
      if (payload < first_row) {
        add(payload >> 8, payload);
      } else if (payload < first_list) {
        // The copy tells the compiler that the two cannot overlap.
        costs.add(typename Table::Row(table_.rows[payload - first_row]));
      } else {
        const std::uint8_t* entry = &table_.lists[payload - first_list];
        for (int left = *entry++; left > 0; --left, entry += 2) add(entry[0], entry[1]);
      }
    }
  }

 private:
  const Table& table_;
  std::array<std::uint32_t, capacity> payloads_;
  std::size_t size_ = 0;
};

}  // namespace charsift::model
