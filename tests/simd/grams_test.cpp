#include "base/simd/grams.hpp"

#include <gtest/gtest.h>

#include <map>

#include "simd/twins.hpp"

namespace charsift::simd::test {
namespace {

using Sums = std::vector<std::int16_t>;

// A crowded table of the grams 1 to `count`, so that searches are long and pass its end.
struct AnyTable {
  static constexpr std::size_t count = 50, slot_count = 57, row_count = 8;

  std::vector<std::uint8_t> slots = std::vector<std::uint8_t>(4 * slot_count), lists;
  std::vector<std::int8_t> rows;
  std::map<std::uint64_t, Sums> weights;

  [[nodiscard]] GramTable view() const { return {slots.data(), slot_count, rows.data(), lists.data()}; }

  explicit AnyTable(std::size_t lanes) {
    while (rows.size() < row_count * lanes) rows.push_back(static_cast<std::int8_t>(random_source()));
    for (std::uint64_t gram = 1; gram <= count; ++gram) {
      Sums& own = weights[gram] = Sums(lanes);
      const auto any_entry = [&] {
        const std::size_t lane = any_between(0, lanes - 1), weight = any_between(1, 255);
        own[lane] = static_cast<std::int16_t>(own[lane] + static_cast<std::int8_t>(weight));
        return lane << 8 | weight;
      };
      std::size_t payload = 0;
      if (gram % 3 == 0) {
        payload = any_entry();
      } else if (gram % 3 == 1) {
        payload = GramTable::first_row + gram % row_count;
        std::copy_n(&rows[gram % row_count * lanes], lanes, own.begin());
      } else {
        payload = GramTable::first_list + lists.size();
        for (int left = lists.emplace_back(any_between(2, GramTable::longest_list)); left > 0; --left) {
          const std::size_t entry = any_entry();
          lists.insert(lists.end(), {static_cast<std::uint8_t>(entry >> 8), static_cast<std::uint8_t>(entry)});
        }
      }
      const std::uint64_t hash = GramTable::hash_of(gram);
      const std::size_t slot = GramTable::fingerprint_of(hash) << GramTable::payload_bits | payload;
      std::size_t place = view().first_slot(hash);
      while ((slots[4 * place + 2] | slots[4 * place + 3]) != 0) place = (place + 1) % slot_count;
      for (std::size_t i = 0; i < 4; ++i) slots[4 * place + i] = static_cast<std::uint8_t>(slot >> 8 * i);
    }
    lists.resize(lists.size() + 64);
  }
};

TEST(Grams, AddsTheWeightsOfThoseThatAreFound) {
  for_each_seed(100, [] {
    const std::size_t lanes = any_of(std::array<std::size_t, 2>{64, 144});
    const AnyTable table(lanes);
    Terms terms(table.view());
    terms.add_row(0);
    Sums expected(table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(lanes));
    bool was_found = false;
    for (std::size_t left = any_between(0, Terms::most_grams); left > 0; --left) {
      const std::uint64_t gram = any_between(1, AnyTable::count + 10);
      const bool needs_last = any_between(0, 1) == 0;
      terms.add_gram(gram, needs_last);
      was_found = gram <= AnyTable::count && (was_found || !needs_last);
      for (std::size_t i = 0; was_found && i < lanes; ++i)
        expected[i] = static_cast<std::int16_t>(expected[i] + table.weights.at(gram)[i]);
    }
    for (const Target target : available_targets()) {
      const Using scope(target);
      Terms copy = terms;
      Sums sums(lanes, 7);
      sum_terms(copy, sums);
      EXPECT_EQ(sums, expected) << name(target);
    }
  });
}

}  // namespace
}  // namespace charsift::simd::test
