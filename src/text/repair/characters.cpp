#include "text/repair/characters.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <span>

#include "text/detect/languages.hpp"

namespace charsift::repair {

namespace {

/// `look_up(c)`, from 1 to 255. The table is filled as characters are met, since filling it all would take longer than
/// repairing most inputs.
template <typename LookUp>
int remembered(char32_t c, LookUp look_up) noexcept {
  static std::array<std::atomic<std::uint8_t>, 0x10000> known;
  int cost = c <= 0xFFFF ? known[c].load(std::memory_order_relaxed) : 0;
  if (cost != 0) return cost;
  cost = std::clamp(look_up(model::character_costs(c)), 1, 255);
  if (c <= 0xFFFF) known[c].store(static_cast<std::uint8_t>(cost), std::memory_order_relaxed);
  return cost;
}

}  // namespace

int lowest_cost(char32_t c) noexcept {
  return remembered(c, [c](const model::WideCosts& costs) -> int {
    // A small language's text may be full of a symbol that is rare everywhere else.
    return std::ranges::min(
        std::span(costs.by_language).first(is_letter(c) ? model::language_count : model::common_language_count));
  });
}

int world_cost(char32_t c) noexcept {
  return remembered(c, [](const model::WideCosts& costs) {
    static const auto shares = [] {
      std::array<int, model::language_count> all{};
      for (model::Language i = 0; i < all.size(); ++i) all[i] = model::language_cost(i);
      return all;
    }();
    int lowest = INT32_MAX;
    for (model::Language i = 0; i < shares.size(); ++i) lowest = std::min(lowest, costs.by_language[i] + shares[i]);
    return lowest;
  });
}

char32_t base_letter(char32_t c) noexcept {
  static const auto without_accent = [] {
    std::array<char16_t, 0x2000> table{};
    for (const model::Composition& entry : model::charsift_model.compositions) {
      if (entry.composed.value() < table.size())
        table[entry.composed.value()] = static_cast<char16_t>(entry.first.value());
    }
    return table;
  }();
  while (c < without_accent.size() && without_accent[c] != 0) c = without_accent[c];
  return model::to_small(c);
}

std::size_t smallest_alphabet_with(std::u32string_view letters) noexcept {
  using Languages = std::bitset<model::language_count>;
  // The code pages have no Latin letter beyond these.
  constexpr std::size_t latin_end = 0x250;
  static const struct Alphabets {
    std::array<Languages, latin_end> users{};
    std::array<std::size_t, model::language_count> sizes{};

    Alphabets() noexcept {
      for (model::Language language = 0; language < model::language_count; ++language) {
        for (const char32_t letter : model::letters_of(language)) {
          if (is_ascii(letter)) continue;
          ++sizes[language];
          if (letter < latin_end) users[letter].set(language);
        }
      }
    }
  } alphabets;
  Languages users = ~Languages();
  for (const char32_t letter : letters) {
    const char32_t small = model::to_small(letter);
    users &= small < latin_end ? alphabets.users[small] : Languages();
    if (users.none()) return 0;
  }
  std::size_t smallest = SIZE_MAX;
  for (model::Language language = 0; language < model::language_count; ++language) {
    if (users[language]) smallest = std::min(smallest, alphabets.sizes[language]);
  }
  return smallest;
}

}  // namespace charsift::repair
