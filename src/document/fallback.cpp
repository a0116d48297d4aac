#include "document/fallback.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/ascii.hpp"

namespace charsift::loading {
namespace {

// The table in step 9 of https://html.spec.whatwg.org/#encoding-sniffing-algorithm
Encoding locale_default(std::string_view locale) {
  if (locale.empty()) return Encoding::windows_1252;
  constexpr std::pair<Encoding, std::string_view> languages[] = {
      {Encoding::windows_1251, " ba be bg kk ky mk ru sah sr tg tt uk "},
      {Encoding::windows_1250, " cs hr sk "},
      {Encoding::iso_8859_2, " hu pl sl "},
      {Encoding::iso_8859_7, " el "},
      {Encoding::windows_1254, " az ku tr "},
      {Encoding::windows_1255, " he "},
      {Encoding::windows_1256, " ar fa "},
      {Encoding::windows_1257, " et lt lv "},
      {Encoding::windows_1258, " vi "},
      {Encoding::windows_874, " th "},
      {Encoding::shift_jis, " ja "},
      {Encoding::euc_kr, " ko "},
  };
  // As " zh hant tw ", from a language tag or a POSIX locale name.
  std::string subtags = ' ' + lowercase(trim(locale)) + ' ';
  std::ranges::replace_if(subtags, [](char c) { return !is_alnum(c); }, ' ');
  const auto has = [&](std::string_view subtag) { return subtags.find(subtag) != std::string::npos; };
  const std::string language = subtags.substr(0, subtags.find(' ', 1) + 1);
  if (language == " zh ") {
    const bool traditional = has(" hant ") || has(" hk ") || has(" mo ") || has(" tw ");
    return traditional && !has(" hans ") ? Encoding::big5 : Encoding::gbk;
  }
  for (const auto& [encoding, list] : languages) {
    if (list.find(language) != std::string_view::npos) return encoding;
  }
  return Encoding::windows_1252;
}

}  // namespace

Encoding fallback_encoding(DocumentType type, const SniffOptions& options) {
  if (defaults_to_utf8(type)) return Encoding::utf_8;
  return options.fallback ? read_as(*options.fallback) : locale_default(options.language);
}

}  // namespace charsift::loading
