#include "jobs/sql/charsets.hpp"

#include <algorithm>
#include <vector>

#include "base/ascii.hpp"
#include "base/word_list.hpp"

namespace charsift::sql {
namespace {

Charset legacy_charset(std::string_view name, std::string_view encoding, std::uint8_t most_bytes = 1) {
  return {name, Charset::Kind::legacy, encoding_for_name(encoding), most_bytes};
}

// https://dev.mysql.com/doc/refman/8.4/en/charset-charsets.html
const std::vector<Charset>& mysql_charsets() {
  using enum Charset::Kind;
  static const std::vector<Charset> all = {
      {"utf8mb4", utf8, Encoding::utf_8, 4},
      {"utf8mb3", utf8, Encoding::utf_8, 3},
      {"utf8", utf8, Encoding::utf_8, 3},
      {"ucs2", wide, Encoding::utf_16be, 2},
      {"utf16", wide, Encoding::utf_16be, 4},
      {"utf16le", wide, Encoding::utf_16le, 4},
      {"utf32", wide, Encoding::utf_32be, 4},
      {"ascii", ascii, std::nullopt},
      {"binary", binary, std::nullopt},
      {"keybcs2", legacy, std::nullopt},
      {"swe7", legacy, std::nullopt},
      legacy_charset("latin1", "windows-1252"),
      legacy_charset("latin2", "iso-8859-2"),
      legacy_charset("latin5", "windows-1254"),
      legacy_charset("latin7", "iso-8859-13"),
      legacy_charset("cp1250", "windows-1250"),
      legacy_charset("cp1251", "windows-1251"),
      legacy_charset("cp1256", "windows-1256"),
      legacy_charset("cp1257", "windows-1257"),
      legacy_charset("cp850", "ibm850"),
      legacy_charset("cp852", "ibm852"),
      legacy_charset("cp866", "ibm866"),
      legacy_charset("koi8r", "koi8-r"),
      legacy_charset("koi8u", "koi8-u"),
      legacy_charset("greek", "iso-8859-7"),
      legacy_charset("hebrew", "iso-8859-8"),
      legacy_charset("tis620", "windows-874"),
      legacy_charset("macroman", "macintosh"),
      legacy_charset("macce", "x-mac-ce"),
      legacy_charset("armscii8", "armscii-8"),
      legacy_charset("geostd8", "georgian-ps"),
      legacy_charset("dec8", "dec-mcs"),
      legacy_charset("hp8", "hp-roman8"),
      legacy_charset("gbk", "gbk", 2),
      legacy_charset("gb2312", "gbk", 2),
      legacy_charset("gb18030", "gb18030", 4),
      legacy_charset("big5", "big5", 2),
      legacy_charset("sjis", "shift_jis", 2),
      legacy_charset("cp932", "shift_jis", 2),
      legacy_charset("ujis", "euc-jp", 3),
      legacy_charset("eucjpms", "euc-jp-ms", 3),
      legacy_charset("euckr", "euc-kr", 2),
  };
  return all;
}

// https://www.postgresql.org/docs/current/multibyte.html. The server ignores case and punctuation in a name.
const std::vector<Charset>& postgresql_charsets() {
  static const std::vector<Charset> all = [] {
    std::vector<Charset> charsets = {{"UTF8", Charset::Kind::utf8, Encoding::utf_8},
                                     {"UNICODE", Charset::Kind::utf8, Encoding::utf_8},
                                     {"SQL_ASCII", Charset::Kind::ascii, std::nullopt},
                                     {"MULE_INTERNAL", Charset::Kind::legacy, std::nullopt}};
    // clang-format off
    static constexpr std::string_view pairs[][2] = {
        {"LATIN1", "windows-1252"}, {"LATIN2", "iso-8859-2"}, {"LATIN3", "iso-8859-3"}, {"LATIN4", "iso-8859-4"},
        {"LATIN5", "windows-1254"}, {"LATIN6", "iso-8859-10"}, {"LATIN7", "iso-8859-13"}, {"LATIN8", "iso-8859-14"},
        {"LATIN9", "iso-8859-15"}, {"LATIN10", "iso-8859-16"}, {"ISO_8859_1", "windows-1252"},
        {"ISO_8859_2", "iso-8859-2"}, {"ISO_8859_5", "iso-8859-5"}, {"ISO_8859_6", "iso-8859-6"},
        {"ISO_8859_7", "iso-8859-7"}, {"ISO_8859_8", "iso-8859-8"}, {"ISO_8859_15", "iso-8859-15"},
        {"WIN1250", "windows-1250"}, {"WIN1251", "windows-1251"}, {"WIN", "windows-1251"}, {"WIN1252", "windows-1252"},
        {"WIN1253", "windows-1253"}, {"WIN1254", "windows-1254"}, {"WIN1255", "windows-1255"},
        {"WIN1256", "windows-1256"}, {"WIN1257", "windows-1257"}, {"WIN1258", "windows-1258"},
        {"WIN874", "windows-874"}, {"WIN866", "ibm866"}, {"ALT", "ibm866"}, {"KOI8R", "koi8-r"}, {"KOI8", "koi8-r"},
        {"KOI8U", "koi8-u"}, {"EUC_CN", "gbk"}, {"GBK", "gbk"}, {"GB18030", "gb18030"}, {"BIG5", "big5"},
        {"EUC_TW", "euc-tw"}, {"EUC_JP", "euc-jp"}, {"SJIS", "shift_jis"}, {"EUC_JIS_2004", "euc-jisx0213"},
        {"SHIFT_JIS_2004", "shift_jisx0213"}, {"EUC_KR", "euc-kr"}, {"UHC", "euc-kr"}, {"JOHAB", "johab"},
    };
    // clang-format on
    for (const auto& [name, encoding] : pairs) charsets.push_back(legacy_charset(name, encoding));
    return charsets;
  }();
  return all;
}

std::string without_punctuation(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, [](char c) { return !is_alnum(c); });
  return letters;
}

}  // namespace

const Charset* find_charset(std::string_view name, Dialect dialect) {
  const bool is_mysql = dialect == Dialect::mysql;
  const std::vector<Charset>& all = is_mysql ? mysql_charsets() : postgresql_charsets();
  const auto found = std::ranges::find_if(all, [&](const Charset& charset) {
    return is_mysql ? equals_any_case(charset.name, name)
                    : without_punctuation(charset.name) == without_punctuation(name);
  });
  return found == all.end() ? nullptr : &*found;
}

const Charset* charset_of_collation(std::string_view collation) {
  const std::size_t end = collation.find('_');
  if (end == std::string_view::npos && !equals_any_case(collation, "binary")) return nullptr;
  return find_charset(collation.substr(0, end), Dialect::mysql);
}

LeadBytes lead_bytes(std::optional<Encoding> encoding) noexcept {
  if (encoding == Encoding::gbk || encoding == Encoding::gb18030 || encoding == Encoding::johab) return LeadBytes::gbk;
  if (encoding == Encoding::big5 || encoding == Encoding::big5_hkscs) return LeadBytes::big5;
  const bool is_japanese = encoding == Encoding::shift_jis || encoding == Encoding::shift_jisx0213;
  return is_japanese ? LeadBytes::shift_jis : LeadBytes::none;
}

std::string utf8_collation(std::string_view collation) {
  const Charset* charset = charset_of_collation(collation);
  if (charset == nullptr || !charset->needs_conversion()) return std::string(collation);
  const std::string rules = lowercase(collation.substr(charset->name.size() + 1));
  if (charset->kind != Charset::Kind::legacy && !is_among(rules, "general_mysql500_ci tolower_ci")) {
    return "utf8mb4_" + rules;
  }
  // latin1_swedish_ci is not among these: it is the default, and few who have it have chosen Swedish.
  if (is_among(rules,
               "bin nopad_bin german2_ci spanish_ci danish_ci turkish_ci polish_ci hungarian_ci croatian_ci "
               "lithuanian_ci unicode_520_ci")) {
    return "utf8mb4_" + rules;
  }
  if (rules.ends_with("_cs")) return "utf8mb4_bin";
  return rules.ends_with("nopad_ci") ? "utf8mb4_general_nopad_ci" : std::string(default_collation);
}

std::optional<std::string> utf8_locale(std::string_view locale) {
  // Only POSIX names, such as de_DE@euro, fix an encoding. Those of Windows and ICU go with any.
  std::string_view rest = locale;
  const std::string_view place = take_until(rest, ".@");
  const std::size_t language = place.find('_');
  if ((language != 2 && language != 3) || place.size() != language + 3) return std::nullopt;
  const std::string_view encoding = take_until(rest, "@");
  if (without_punctuation(encoding) == "utf8") return std::nullopt;
  return std::string(place) + ".utf8" + std::string(rest == "@euro" ? "" : rest);
}

}  // namespace charsift::sql
