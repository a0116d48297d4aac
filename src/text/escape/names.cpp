#include "text/escape/names.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>

namespace charsift::escaping {
namespace {

constexpr HtmlName names[] = {
#include "base/tables/html_names.inc"
};

// In the order of their characters.
constexpr struct Preferred {
  std::uint16_t index;
  bool html4;
} preferred[] = {
#include "base/tables/html_preferred_names.inc"
};

constexpr std::size_t slot_count = 8192;

constexpr std::size_t first_slot(std::string_view name) noexcept {
  std::uint32_t hash = 0;
  for (const char c : name) hash = hash * 131 + static_cast<std::uint8_t>(c);
  return hash % slot_count;
}

// An open-addressed hash table of positions in `names`, counted from 1.
constexpr auto slots = [] {
  std::array<std::uint16_t, slot_count> table{};
  for (std::size_t index = 0; index < std::size(names); ++index) {
    std::size_t slot = first_slot(names[index].name);
    while (table[slot] != 0) slot = (slot + 1) % slot_count;
    table[slot] = static_cast<std::uint16_t>(index + 1);
  }
  return table;
}();

}  // namespace

std::span<const HtmlName> html_names() noexcept { return names; }

const HtmlName* find_html_name(std::string_view name) noexcept {
  for (std::size_t slot = first_slot(name); slots[slot] != 0; slot = (slot + 1) % slot_count) {
    if (const HtmlName& entry = names[slots[slot] - 1]; name == entry.name) return &entry;
  }
  return nullptr;
}

std::string_view preferred_html_name(char32_t character, bool html4_only) noexcept {
  const auto character_of = [](const Preferred& entry) { return names[entry.index].first; };
  const Preferred* found = std::ranges::lower_bound(preferred, character, {}, character_of);
  if (found == std::end(preferred) || character_of(*found) != character || (html4_only && !found->html4)) return {};
  return names[found->index].name;
}

}  // namespace charsift::escaping
