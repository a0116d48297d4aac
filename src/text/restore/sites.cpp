#include "text/restore/sites.hpp"

#include <algorithm>
#include <bit>

#include "text/restore/spelling.hpp"

namespace charsift::restore {
namespace {

/// How far a look to either side goes, which keeps the time linear.
constexpr std::size_t url_reach = 300, code_reach = 60, binary_reach = 8;

constexpr bool is_name_character(char32_t c) noexcept { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_'; }
constexpr bool is_blank(char32_t c) noexcept { return c <= ' '; }

bool is_among_binary_data(const Passage& passage, const Site& site) noexcept {
  const std::size_t begin = site.begin - std::min(site.begin, binary_reach);
  return std::ranges::any_of(passage.text().substr(begin, site.end + binary_reach - begin),
                             [](char32_t c) { return c < '\t'; });
}

bool is_in_url(const Passage& passage, const Site& site) noexcept {
  std::size_t begin = site.begin;
  while (site.begin - begin < url_reach && !is_blank(passage.at(begin - 1)) &&
         !is_one_of(passage.at(begin - 1), U"\"'<>|,;")) {
    --begin;
  }
  const std::u32string_view before = passage.text().substr(begin, site.begin - begin);
  if (before.size() >= 2) {
    const auto has = [before](std::u32string_view part) { return before.find(part) != before.npos; };
    if (has(U"://") || has(U"www.") || has(U"mailto:") || has(U"=/") || has(U"./")) return true;
    // A file's extension or a host, as in "index.php?page".
    if (before.ends_with('.') && is_name_character(before[before.size() - 2]) && site.letters > 0 &&
        !is_capital(passage.at(site.begin))) {
      return true;
    }
  }
  if (before.starts_with('/')) return true;
  // A query: the name of its first parameter follows the question mark.
  std::size_t end = site.end;
  while (end - site.end < code_reach && (is_name_character(passage.at(end)) || is_one_of(passage.at(end), U"-[]%.")))
    ++end;
  return passage.at(end) == '=' || (passage.at(end) == '&' && passage.at(site.end - 1) != '?' && !before.empty());
}

/// As in "a?b:c", "x?.y", "<?php", "(?i)", "a?b*" and "$?".
bool touches_operator(const Passage& passage, const Site& site) noexcept {
  const char32_t before = passage.at(site.begin - 1), after = passage.at(site.end), next = passage.at(site.end + 1);
  // As in "(?P<name>", "done?0:1" and "Quit? (y/n)".
  if (before == '(' && passage.at(site.begin) == '?' && site.letters <= 2 && is_one_of(after, U"<:)=")) return true;
  if (passage.at(site.end - 1) == '?' && site.letters > 0) {
    const bool lists_answers = after == ' ' && is_one_of(next, U"([") && passage.at(site.end + 3) == '/';
    if (is_ascii_digit(after) || lists_answers) return true;
  }
  if (site.letters == 0 && is_one_of(before, U"(-") && !is_ascii_digit(after)) return true;
  if (before == '$' || (after == '-' && next == '>')) return true;
  if (passage.at(site.begin) == '?' && (is_one_of(before, U"<\\$*+]}^%#@&") || (before == ')' && site.letters > 0))) {
    return true;
  }
  if (passage.at(site.end - 1) == '?' && (is_one_of(after, U">[({$^+*") || (after == '.' && is_name_character(next)))) {
    return true;
  }
  return after == ':' && !is_blank(next) && next != '<' && next != '"' && next != '\\';
}

struct CodeSigns {
  int kinds;
  bool is_in_text;  // In a string, in a comment or between tags.
};

CodeSigns code_signs(const Passage& passage, const Site& site) noexcept {
  std::size_t begin = site.begin, end = site.end;
  while (site.begin - begin < code_reach && !is_line_end(passage.at(begin - 1))) --begin;
  while (end - site.end < code_reach && !is_line_end(passage.at(end))) ++end;
  unsigned signs = 0;
  char32_t open_quote = 0;
  bool is_in_comment = false, follows_tag = false;
  for (std::size_t at = begin; at < end; ++at) {
    const char32_t c = passage.at(at);
    if (is_ascii_letter(c) || c == ' ' || c == '?' || !is_ascii(c)) continue;
    const char32_t before = passage.at(at - 1), after = passage.at(at + 1);
    const bool found[] = {c == '=' && after != '"',
                          c == '{' || c == '}',
                          c == '(' && is_name_character(before),
                          c == ';' && (is_line_end(after) || before == ')'),
                          c == '_' || c == '$',
                          (c == '&' || c == '|' || c == ':' || c == '=') && after == c,
                          c == '\\' && !is_one_of(after, U"nrt\"'"),
                          c == '[' && (is_name_character(before) || after == '^'),
                          c == ':' && before == ' ' && at > site.begin && site.letters == 0};
    for (unsigned kind = 0; kind < std::size(found); ++kind) signs |= found[kind] ? 1U << kind : 0;
    if (at >= site.begin) continue;
    if ((c == '"' || c == '\'') && before != '\\') {
      open_quote = open_quote == c ? 0 : open_quote == 0 && !is_ascii_letter(before) ? c : open_quote;
    }
    is_in_comment |=
        (c == '/' && (after == '/' || after == '*')) || (is_one_of(c, U"#*") && is_blank(before) && after == ' ');
    if (c == '<' || c == '>') follows_tag = c == '>' && !is_one_of(before, U"-= ");
  }
  // A quote that was opened further back is not seen.
  const bool may_be_quoted = open_quote != 0 || !is_line_end(passage.at(begin - 1));
  return {std::popcount(signs), may_be_quoted || is_in_comment || follows_tag};
}

/// Returns whether its question marks can be lost characters.
bool judge_question_marks(const Passage& passage, Site& site) noexcept {
  if (site.is_beside_other_script || passage.at(site.begin - 1) == mark || passage.at(site.end) == mark) return false;
  if (touches_operator(passage, site) || is_in_url(passage, site)) return false;
  const CodeSigns signs = code_signs(passage, site);
  site.is_near_code = signs.kinds >= 2 || (signs.kinds == 1 && site.letters == 0);
  const bool touches_code =
      is_one_of(passage.at(site.begin - 1), U"(|[{=") || is_one_of(passage.at(site.end), U"|+*([:=-");
  return !site.is_near_code || (signs.is_in_text && site.letters >= (touches_code ? 4 : 1));
}

Site site_around(const Passage& passage, std::size_t at, std::size_t earliest) noexcept {
  Site site{at, at, passage.at(at)};
  while (site.begin > earliest && is_latin_letter(passage.at(site.begin - 1))) --site.begin;
  // The letter of an escape such as "\n" is no part of the word.
  if (site.begin < at && passage.at(site.begin - 1) == '\\' && is_one_of(passage.at(site.begin), U"nrt")) ++site.begin;
  site.letters = at - site.begin;
  for (std::size_t run = 0;; ++site.end) {
    const char32_t c = passage.at(site.end);
    if (c == site.mark) {
      ++run;
      continue;
    }
    if (run > 0)
      site.shortest_run = std::min(site.shortest_run, run), site.longest_run = std::max(site.longest_run, run);
    run = 0;
    if (!is_latin_letter(c)) break;
    ++site.letters;
  }
  site.is_beside_other_script =
      is_letter(passage.at(site.end)) ||
      (site.begin > 0 && !is_ascii(passage.at(site.begin - 1)) && is_letter(passage.at(site.begin - 1)));
  return site;
}

}  // namespace

void find_sites(const Passage& passage, std::vector<Site>& sites) {
  sites.clear();
  const std::u32string_view text = passage.text();
  for (std::size_t at = 0, earliest = 0; at < text.size(); ++at) {
    if (text[at] != mark && text[at] != '?') continue;
    Site site = site_around(passage, at, earliest);
    at = site.end - 1;
    if (is_among_binary_data(passage, site) || (site.mark == '?' && !judge_question_marks(passage, site))) continue;
    earliest = site.end;
    sites.push_back(site);
  }
}

}  // namespace charsift::restore
