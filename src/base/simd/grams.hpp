#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/compiler.hpp"

// Looks up the n-grams of a word in a hash table, and adds up their weights in many languages at once.
namespace charsift::simd {

/// A slot has 32 bits, lowest byte first. It is 0, or a fingerprint above a payload. That is a lane above its weight;
/// or a row's number, counted from `first_row`; or the start of a list, counted from `first_list`.
struct GramTable {
  static constexpr std::uint32_t payload_bits = 20, first_row = 1 << 16, first_list = 2 << 16;
  static constexpr std::size_t longest_list = 32;

  const std::uint8_t* slots;  ///< An n-gram is in the slot that its hash chooses, or behind it with no 0 between.
  std::size_t slot_count;
  const std::int8_t* rows;  ///< Each has a weight for every lane.
  /// Each is a count, and that many pairs of a lane and a signed weight. 64 bytes behind the last must be readable.
  const std::uint8_t* lists;

  static constexpr std::uint64_t hash_of(std::uint64_t gram) noexcept {
    constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
    const std::uint64_t mixed = gram * multiplier;
    return (mixed ^ mixed >> 32) * multiplier;
  }
  static constexpr std::uint32_t fingerprint_of(std::uint64_t hash) noexcept {
    const std::uint32_t bits = static_cast<std::uint32_t>(hash) >> payload_bits;
    return bits + (bits == 0 ? 1 : 0);
  }
  [[nodiscard]] constexpr std::size_t first_slot(std::uint64_t hash) const noexcept {
    return static_cast<std::size_t>((hash >> 32) * slot_count >> 32);
  }
};

/// What is to be added up.
struct Terms {
  static constexpr std::size_t most_grams = 150, most_rows = 52;

  explicit Terms(const GramTable& of) noexcept : table(of) {}

  /// With `needs_last`, it counts only if the table has the gram that was added before it.
  void add_gram(std::uint64_t gram, bool needs_last = false) noexcept {
    const std::uint64_t hash = GramTable::hash_of(gram);
    const std::size_t place = table.first_slot(hash);
    CHARSIFT_PREFETCH(table.slots + 4 * place);
    grams[gram_count++] = {static_cast<std::uint32_t>(place),
                           static_cast<std::uint16_t>(GramTable::fingerprint_of(hash)), needs_last};
  }
  void add_row(std::size_t number) noexcept { rows[row_count++] = static_cast<std::uint16_t>(number); }

  struct Gram {
    std::uint32_t place;
    std::uint16_t fingerprint;
    bool needs_last;
  };
  const GramTable table;
  std::array<Gram, most_grams> grams;
  std::array<std::uint16_t, most_rows + most_grams + 1> rows;  ///< The kernel appends those of the grams.
  std::size_t gram_count = 0, row_count = 0;
};

/// Sets `sums`, which has the table's lanes, a multiple of 16. Grams that the table lacks add nothing. `terms` is used
/// up.
void sum_terms(Terms& terms, std::span<std::int16_t> sums) noexcept;

}  // namespace charsift::simd
