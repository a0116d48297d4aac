#include "base/typed_names.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "base/families.hpp"
#include "base/tables/indexes.hpp"
#include "charsift/encoding.hpp"

namespace charsift {
namespace {

constexpr std::string_view iana_records[] = {
#include "base/tables/iana.inc"
};

// By encoding: the names of glibc's modules and of Python's codecs.
constexpr std::string_view library_aliases[] = {
#include "base/tables/aliases.inc"
};
static_assert(std::size(library_aliases) == encoding_count);

// Names from Windows, Java and MySQL, and those that are built into glibc itself.
constexpr std::pair<Encoding, std::string_view> other_names[] = {
    {Encoding::utf_8,
     "utf-8-sig utf-8-bom utf-8-with-bom utf8mb3 utf8mb4 cp65001 iso-ir-193 osf05010001 iso-10646/utf8 "
     "iso-10646/utf-8"},
    {Encoding::utf_16le,
     "utf16 ucs-2le utf-16le-bom unicodelittle cp1200 ucs2 iso-10646/ucs2 osf00010100 osf00010101 osf00010102"},
    {Encoding::utf_16be, "ucs-2be utf-16be-bom unicodebig cp1201"},
    {Encoding::utf_32le, "utf-32 utf32 ucs-4le wchar_t cp12000"},
    {Encoding::utf_32be,
     "ucs-4 ucs4 ucs-4be cp12001 csucs4 iso-10646 iso-10646/ucs4 10646-1:1993 10646-1:1993/ucs4 osf00010104 "
     "osf00010105 "
     "osf00010106"},
    {Encoding::utf_7, "cp65000 unicode-1-1-utf-7"},
    {Encoding::utf_7_imap, "imap-utf-7 imap4-utf-7 x-imap4-modified-utf7"},
    {Encoding::us_ascii, "ascii cp20127 ansi_x3.4 osf00010020"},
    {Encoding::iso_8859_1, "8859-1 cp28591"},
    {Encoding::iso_8859_2, "cp28592"},
    {Encoding::iso_8859_3, "cp28593"},
    {Encoding::iso_8859_4, "cp28594"},
    {Encoding::iso_8859_5, "cp28595"},
    {Encoding::iso_8859_6, "cp28596 cp708"},
    {Encoding::iso_8859_7, "cp28597"},
    {Encoding::iso_8859_8, "cp28598"},
    {Encoding::iso_8859_9, "cp28599"},
    {Encoding::iso_8859_13, "cp28603 latin7 l7"},
    {Encoding::iso_8859_15, "cp28605"},
    {Encoding::iso_8859_8_i, "cp38598"},
    {Encoding::koi8_r, "cp20866"},
    {Encoding::koi8_u, "cp21866"},
    {Encoding::macintosh, "mac-roman x-mac-roman cp10000"},
    {Encoding::x_mac_cyrillic, "mac-cyrillic mac-ukrainian cp10007 cp10017"},
    {Encoding::mac_arabic, "cp10004"},
    {Encoding::mac_central_europe, "mac-ce x-mac-centraleurroman cp10029"},
    {Encoding::mac_croatian, "cp10082"},
    {Encoding::mac_greek, "cp10006"},
    {Encoding::mac_icelandic, "mac-icelandic cp10079"},
    {Encoding::mac_romanian, "mac-romania cp10010"},
    {Encoding::mac_turkish, "cp10081"},
    {Encoding::shift_jis, "cp932"},
    {Encoding::shift_jisx0213, "shift_jis-2004"},
    {Encoding::euc_jp, "ujis cp20932 cp51932"},
    {Encoding::euc_jisx0213, "euc-jis-2004"},
    {Encoding::iso_2022_jp, "jis cp50220 cp50221"},
    {Encoding::iso_2022_kr, "cp50225"},
    {Encoding::iso_2022_cn, "cp50227 x-cp50227"},
    {Encoding::gbk, "euc-cn x-euc-cn cp936 cp20936 x-cp20936 cp51936"},
    {Encoding::gb18030, "gb18030-2022 cp54936"},
    {Encoding::hz_gb_2312, "hz cp52936"},
    {Encoding::big5, "cp950 big-five"},
    {Encoding::euc_tw, "x-euc-tw cp51950"},
    {Encoding::euc_kr, "uhc cp949 cp20949 x-cp20949 cp51949"},
    {Encoding::windows_874, "cp874"},
    {Encoding::iso646_de, "x-ia5-german cp20106"},
    {Encoding::iso646_no, "x-ia5-norwegian cp20108"},
    {Encoding::iso646_se2, "x-ia5-swedish cp20107"},
    {Encoding::t_61, "x-cp20261 cp20261"},
    {Encoding::iso_6937, "x-cp20269 cp20269"},
    {Encoding::ibm037, "ebcdic"},
    {Encoding::ibm1025, "cp21025"},
    {Encoding::ibm273, "cp20273"},
    {Encoding::ibm277, "cp20277"},
    {Encoding::ibm278, "cp20278"},
    {Encoding::ibm280, "cp20280"},
    {Encoding::ibm284, "cp20284"},
    {Encoding::ibm285, "cp20285"},
    {Encoding::ibm290, "cp20290"},
    {Encoding::ibm297, "cp20297"},
    {Encoding::ibm420, "cp20420"},
    {Encoding::ibm423, "cp20423"},
    {Encoding::ibm424, "cp20424"},
    {Encoding::ibm871, "cp20871"},
    {Encoding::ibm880, "cp20880"},
    {Encoding::ibm905, "cp20905"},
};

// Keeps letters and digits, and writes each vendor's code page number in one way: `IBM00858` and `cp858` agree.
std::string fold(std::string_view typed) {
  std::string folded;
  for (const char c : typed) {
    if (is_alnum(c) || !is_ascii(static_cast<std::uint8_t>(c))) folded += to_lower(c);
  }
  for (const std::string_view vendor : {"windows", "win", "ibm", "cp", "ms", "dos"}) {
    std::string_view number = folded;
    if (take_prefix(number, vendor) && !number.empty() && std::ranges::all_of(number, is_digit)) {
      return "cp" + std::string(trim_start(number, "0"));
    }
  }
  return folded;
}

std::vector<std::string_view> words(std::string_view list) {
  std::vector<std::string_view> found;
  do {
    found.push_back(take_until(list, " "));
  } while (take_prefix(list, " "));
  return found;
}

std::vector<std::string_view> iana_names(Encoding encoding) {
  const std::string_view own = name(encoding);
  for (const std::string_view record : iana_records) {
    // IANA lists ISO-8859-11 under TIS-620, but they differ; so only a record's first name counts.
    if (equals_any_case(record.substr(0, record.find(' ')), own)) return words(record);
  }
  return {};
}

std::vector<std::string_view> own_name(Encoding encoding) { return {name(encoding)}; }

std::vector<std::string_view> customary_names(Encoding encoding) {
  const auto* row = std::ranges::find(other_names, encoding, [](const auto& pair) { return pair.first; });
  return row == std::end(other_names) ? std::vector<std::string_view>{} : words(row->second);
}

std::vector<std::string_view> library_names(Encoding encoding) {
  const std::string_view list = library_aliases[static_cast<std::size_t>(encoding)];
  return list.empty() ? std::vector<std::string_view>{} : words(list);
}

// Labels come after IANA's names: they send `latin1` to windows-1252 and `iso-2022-kr` to replacement.
constexpr std::vector<std::string_view> (*name_sources[])(Encoding) = {own_name, customary_names, iana_names, labels,
                                                                       library_names};

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> two_back, previous, row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    two_back = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

struct FoldedNames {
  std::vector<std::pair<std::string, Encoding>> by_precedence;
  std::unordered_map<std::string, Encoding> by_name;
};

// Built once: a name is looked up for each record of a crawl and each word of a setting.
const FoldedNames& folded_names() {
  static const FoldedNames names = [] {
    FoldedNames built;
    for (const auto source : name_sources) {
      for (const Encoding encoding : all_encodings()) {
        for (const std::string_view known : source(encoding)) {
          const auto [entry, is_new] = built.by_name.try_emplace(fold(known), encoding);
          if (is_new) built.by_precedence.emplace_back(*entry);
        }
      }
    }
    return built;
  }();
  return names;
}

std::optional<Encoding> nearest(std::string_view folded, std::size_t max_distance) {
  std::optional<Encoding> best;
  for (const auto& [candidate, encoding] : folded_names().by_precedence) {
    if (std::max(folded.size(), candidate.size()) - std::min(folded.size(), candidate.size()) > max_distance) continue;
    const std::size_t distance = edit_distance(folded, candidate);
    if (distance == 0) return encoding;
    if (distance <= max_distance) {
      best = encoding;
      max_distance = distance - 1;
    }
  }
  return best;
}

}  // namespace

std::string_view mime_name(Encoding encoding) {
  const auto names = iana_names(encoding);
  return names.empty() ? std::string_view{} : names.front();
}

std::vector<std::string_view> known_names(Encoding encoding) {
  std::vector<std::string_view> names;
  for (const auto source : name_sources) {
    for (const std::string_view known : source(encoding)) names.push_back(known);
  }
  return names;
}

std::optional<Encoding> encoding_for_name(std::string_view typed) {
  // Most programs ask only for such a name, and then need not build the table.
  for (const Encoding encoding : all_encodings()) {
    if (equals_any_case(name(encoding), typed)) return encoding;
  }
  const auto& by_name = folded_names().by_name;
  const auto found = by_name.find(fold(typed));
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Encoding> encoding_for_xml_label(std::string_view label) {
  const auto web = encoding_for_label(label);
  if (web && web != Encoding::replacement) return web;
  const auto named = encoding_for_name(label);
  if (!named || is_wide(*named) || named == Encoding::bocu_1) return web;
  if (!is_single_byte(*named)) return read_as(*named);
  const auto characters = index::code_points(*named);
  const auto reads_as_itself = [&](std::uint8_t byte) { return characters[byte] == byte; };
  const bool fits = std::ranges::all_of(std::string_view("<?xml version=\"1.0\" encoding?>"), reads_as_itself);
  return fits ? read_as(*named) : web;
}

std::optional<Encoding> suggest_encoding(std::string_view typed) {
  constexpr std::size_t longest_name = 64;
  if (typed.size() > longest_name) return std::nullopt;
  std::string folded = fold(typed);
  // With a misspelt vendor, the code page number alone still tells what was meant.
  const std::size_t digits = folded.find_last_not_of("0123456789") + 1;
  if (const auto by_number = encoding_for_name("cp" + folded.substr(digits))) return by_number;
  return nearest(folded, std::min<std::size_t>((folded.size() + 1) / 3, 3));
}

}  // namespace charsift
