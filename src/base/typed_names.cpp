#include "base/typed_names.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/ascii.hpp"
#include "charsift/encoding.hpp"

namespace charsift {
namespace {

constexpr std::string_view iana_records[] = {
#include "base/tables/iana.inc"
};

// Names from iconv, Python, Java, Windows and MySQL that are neither labels nor IANA's.
constexpr std::pair<Encoding, std::string_view> other_names[] = {
    {Encoding::utf_8, "utf-8-sig utf-8-bom utf-8-with-bom utf8mb3 utf8mb4 cp65001"},
    {Encoding::utf_16le, "utf16 ucs-2le utf-16le-bom unicodelittle cp1200"},
    {Encoding::utf_16be, "ucs-2be utf-16be-bom unicodebig cp1201"},
    {Encoding::utf_32le, "utf-32 ucs-4le"},
    {Encoding::utf_32be, "ucs-4 ucs-4be"},
    {Encoding::us_ascii, "ascii cp20127"},
    {Encoding::iso_8859_1, "8859-1 cp28591"},
    {Encoding::iso_8859_2, "cp28592"},
    {Encoding::iso_8859_15, "cp28605"},
    {Encoding::koi8_r, "cp20866"},
    {Encoding::koi8_u, "cp21866"},
    {Encoding::iso_8859_13, "latin7 l7"},
    {Encoding::macintosh, "mac-roman cp10000"},
    {Encoding::x_mac_cyrillic, "mac-cyrillic mac-ukrainian cp10007"},
    {Encoding::shift_jis, "cp932"},
    {Encoding::euc_jp, "ujis cp51932"},
    {Encoding::iso_2022_jp, "jis cp50220"},
    {Encoding::gbk, "euc-cn cp936"},
    {Encoding::gb18030, "gb18030-2022 cp54936"},
    {Encoding::big5, "cp950 big-five"},
    {Encoding::euc_kr, "uhc cp949 cp51949"},
    {Encoding::windows_874, "cp874"},
    {Encoding::hz_gb_2312, "hz"},
    {Encoding::ibm037, "ebcdic"},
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

// Labels come last: they send `latin1` to windows-1252 and `iso-2022-kr` to replacement.
constexpr std::vector<std::string_view> (*name_sources[])(Encoding) = {own_name, customary_names, iana_names, labels};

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
  const auto& by_name = folded_names().by_name;
  const auto found = by_name.find(fold(typed));
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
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
