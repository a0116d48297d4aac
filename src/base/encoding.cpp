#include "charsift/encoding.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "base/ascii.hpp"
#include "base/families.hpp"

namespace charsift {
namespace {

constexpr std::pair<Encoding, std::string_view> encoding_names[] = {
#include "base/tables/names.inc"
};
static_assert(std::size(encoding_names) == encoding_count);
static_assert(
    [] {
      std::size_t place = 0;
      return std::ranges::all_of(encoding_names,
                                 [&](auto row) { return static_cast<std::size_t>(row.first) == place++; });
    }(),
    "tools/tables/encodings.txt must be in the order of the enumeration");

struct Label {
  std::string_view text;
  Encoding encoding;
};

constexpr Label sorted_labels[] = {
#include "base/tables/labels.inc"
};

constexpr std::size_t slot_count = 1024;

constexpr std::size_t slot_of(std::string_view label) noexcept {
  std::size_t hash = 0;
  for (const char c : label) hash = hash * 97 + static_cast<std::uint8_t>(c | 0x20);
  return hash % slot_count;
}

// One more than each label's index, in its slot or the first free one after it. A binary search guesses wrong so often
// that it would show in the time for a whole page.
constexpr auto label_slots = [] {
  static_assert(std::size(sorted_labels) < 256);
  std::array<std::uint8_t, slot_count> slots{};
  std::uint8_t number = 0;
  for (const Label& label : sorted_labels) {
    std::size_t slot = slot_of(label.text);
    while (slots[slot] != 0) slot = (slot + 1) % slot_count;
    slots[slot] = ++number;
  }
  return slots;
}();

}  // namespace

std::span<const Encoding> all_encodings() noexcept {
  static constexpr auto all = [] {
    std::array<Encoding, encoding_count> list{};
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = static_cast<Encoding>(i);
    return list;
  }();
  return all;
}

std::string_view name(Encoding encoding) noexcept { return encoding_names[static_cast<std::size_t>(encoding)].second; }

WebStatus web_status(Encoding encoding) noexcept {
  if (encoding <= Encoding::x_user_defined) return WebStatus::standard;
  if (encoding <= Encoding::tis_620 || encoding == Encoding::big5_hkscs) return WebStatus::subset;
  if (encoding <= Encoding::bocu_1 || is_ebcdic(encoding)) return WebStatus::forbidden;
  return encoding <= Encoding::hz_gb_2312 ? WebStatus::replaced : WebStatus::unsupported;
}

std::vector<std::string_view> labels(Encoding encoding) {
  std::vector<std::string_view> found;
  for (const Label& label : sorted_labels) {
    if (label.encoding == encoding) found.push_back(label.text);
  }
  return found;
}

Encoding read_as(Encoding encoding) noexcept {
  switch (encoding) {
    case Encoding::us_ascii:
    case Encoding::iso_8859_1:
      return Encoding::windows_1252;
    case Encoding::iso_8859_9:
      return Encoding::windows_1254;
    case Encoding::iso_8859_11:
    case Encoding::tis_620:
      return Encoding::windows_874;
    case Encoding::big5_hkscs:
      return Encoding::big5;
    default:
      return encoding;
  }
}

// https://encoding.spec.whatwg.org/#concept-encoding-get
std::optional<Encoding> encoding_for_label(std::string_view label) noexcept {
  while (!label.empty() && is_space(label.front())) label.remove_prefix(1);
  while (!label.empty() && is_space(label.back())) label.remove_suffix(1);
  for (std::size_t slot = slot_of(label); label_slots[slot] != 0; slot = (slot + 1) % slot_count) {
    const Label& known = sorted_labels[label_slots[slot] - 1];
    if (equals_any_case(known.text, label)) return known.encoding;
  }
  return std::nullopt;
}

}  // namespace charsift
