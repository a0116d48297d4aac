#include "charsift/encoding.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/ascii.hpp"
#include "base/families.hpp"

namespace charsift {
namespace {

// In the order of the enumeration.
// clang-format off
constexpr std::string_view encoding_names[] = {
    "UTF-8", "IBM866", "ISO-8859-2", "ISO-8859-3", "ISO-8859-4", "ISO-8859-5", "ISO-8859-6", "ISO-8859-7", "ISO-8859-8",
    "ISO-8859-8-I", "ISO-8859-10", "ISO-8859-13", "ISO-8859-14", "ISO-8859-15", "ISO-8859-16", "KOI8-R", "KOI8-U",
    "macintosh", "windows-874", "windows-1250", "windows-1251", "windows-1252", "windows-1253", "windows-1254",
    "windows-1255", "windows-1256", "windows-1257", "windows-1258", "x-mac-cyrillic", "GBK", "gb18030", "Big5",
    "EUC-JP", "ISO-2022-JP", "Shift_JIS", "EUC-KR", "replacement", "UTF-16BE", "UTF-16LE", "x-user-defined", "US-ASCII",
    "ISO-8859-1", "ISO-8859-9", "ISO-8859-11", "TIS-620", "UTF-32BE", "UTF-32LE", "UTF-7", "CESU-8", "SCSU", "BOCU-1",
    "ISO-2022-KR", "ISO-2022-CN", "ISO-2022-CN-EXT", "HZ-GB-2312", "IBM437", "IBM720", "IBM737", "IBM775", "IBM850",
    "IBM852", "IBM855", "IBM857", "IBM00858", "IBM860", "IBM861", "IBM862", "IBM863", "IBM864", "IBM865", "IBM869",
    "IBM037", "IBM273", "IBM277", "IBM278", "IBM280", "IBM284", "IBM285", "IBM297", "IBM424", "IBM500", "IBM870",
    "IBM871", "IBM875", "IBM1026", "IBM1047", "IBM01140", "IBM01141", "IBM01142", "IBM01143", "IBM01144", "IBM01145",
    "IBM01146", "IBM01147", "IBM01148", "IBM01149",
};
// clang-format on
static_assert(std::size(encoding_names) == encoding_count);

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

std::string_view name(Encoding encoding) noexcept { return encoding_names[static_cast<std::size_t>(encoding)]; }

WebStatus web_status(Encoding encoding) noexcept {
  if (encoding <= Encoding::x_user_defined) return WebStatus::standard;
  if (encoding <= Encoding::tis_620) return WebStatus::subset;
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
