#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "jobs/mapping/cells.hpp"
#include "report/census.hpp"
#include "report/counted.hpp"
#include "report/visible.hpp"
#include "syntax/csv.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::report {
namespace {

using census::Census;
using census::Character;
using census::Passage;

std::string code_points(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    shown += is_ascii(character) ? visible(std::string(1, static_cast<char>(character)))
                                 : fmt::format("<{}>", mapping::code_point_cell(character));
  }
  return shown;
}

// Every column but the last has a known width, so the character stands near the end.
std::string character_table(const Census& census) {
  std::uint64_t most = 0;
  std::size_t location_width = 5;
  for (const Character& character : census.characters) {
    most = std::max(most, character.counts.total);
    location_width = std::max(location_width, census_words::location(census, character.counts.first).size());
  }
  const std::size_t width = std::max<std::size_t>(std::to_string(most).size(), 7);
  const auto row = [&](const auto&... cells) {
    return fmt::format("{2:<8} {3:>{0}} {4:>{0}} {5:>{0}} {6:>{0}} {7:>{0}}  {8:<6}  {9:<{1}}  {10}\n", width,
                       std::min<std::size_t>(location_width, 60), cells...);
  };
  std::string text = row("code", "count", "raw", "numeric", "named", "files", "target", "first", "character");
  for (const Character& character : census.characters) {
    const census::Counts& counts = character.counts;
    std::string shown = mapping::character_cell(character.code_point);
    if (!shown.empty()) shown.insert(0, unicode::properties(character.code_point).mark ? "◌" : "") += ' ';
    shown += character.name;
    if (!character.suspicions.empty()) shown += " [" + census_words::suspicions(character) + ']';
    text +=
        row(mapping::code_point_cell(character.code_point), counts.total, counts.raw(), counts.numeric, counts.named,
            counts.files, character.in_target ? "yes" : "no", census_words::location(census, counts.first), shown);
  }
  return text;
}

std::string passage_line(const Census& census, const Passage& passage) {
  const std::string repair = census_words::passage_repair(passage);
  return fmt::format("{}: {}: {}{}{}, {}", census_words::location(census, passage.first), name(passage.suspicion),
                     census_words::passage_text(passage), repair.empty() ? "" : " for ", repair,
                     counted(passage.count, "time"));
}

}  // namespace

namespace census_words {

std::string location(const Census& census, const census::Location& location) {
  return fmt::format("{}:{}:{}", visible(census.paths[location.file]), location.position.line,
                     location.position.column);
}

std::string suspicions(const Character& character) {
  std::string words;
  for (const census::Suspicion suspicion : character.suspicions)
    words.append(words.empty() ? "" : " ") += name(suspicion);
  return words;
}

std::string summary(const Census& census) {
  std::uint64_t total = 0, lacking = 0, suspect = 0;
  for (const Character& character : census.characters) {
    total += character.counts.total;
    lacking += character.in_target ? 0 : 1;
    suspect += character.suspicions.empty() ? 0 : 1;
  }
  return fmt::format("{} in {}: {} different, {} not in {}, {} suspect", counted(total, "character"),
                     counted(census.files, "file"), census.characters.size(), lacking, name(census.target), suspect);
}

std::string passage_text(const Passage& passage) {
  if (passage.text.empty()) return "(others)";
  return passage.suspicion == census::Suspicion::not_nfc ? code_points(passage.text) : visible(passage.text);
}

std::string passage_repair(const Passage& passage) { return visible(passage.repair); }

std::vector<const Passage*> passages(const Census& census) {
  std::vector<const Passage*> all;
  for (const Character& character : census.characters) {
    for (const Passage& passage : character.passages) all.push_back(&passage);
  }
  std::ranges::stable_sort(all, [](const Passage* left, const Passage* right) {
    return left->suspicion != right->suspicion ? left->suspicion < right->suspicion : left->count > right->count;
  });
  return all;
}

}  // namespace census_words

std::string census_as_text(const Census& census) {
  std::string text = character_table(census) + '\n';
  for (const Passage* passage : census_words::passages(census)) text += passage_line(census, *passage) + '\n';
  return text + census_words::summary(census) + '\n';
}

std::string census_as_csv(const Census& census) {
  using Cells = std::vector<std::string>;
  std::string text =
      "\uFEFF" + csv::write_row(Cells{"code_point", "character", "name", "count", "raw", "numeric", "named", "files",
                                      "first", "script", "in_target", "suspect", "passages"});
  for (const Character& character : census.characters) {
    constexpr std::size_t most_passages = 50;  // A cell holds 32,767 characters.
    std::string passages;
    for (const Passage& passage :
         std::span(character.passages).first(std::min(character.passages.size(), most_passages))) {
      passages.append(passages.empty() ? "" : " ") += census_words::passage_text(passage);
    }
    const census::Counts& counts = character.counts;
    text += csv::write_row(
        Cells{mapping::code_point_cell(character.code_point),
              csv::as_text_cell(mapping::character_cell(character.code_point)), character.name,
              std::to_string(counts.total), std::to_string(counts.raw()), std::to_string(counts.numeric),
              std::to_string(counts.named), std::to_string(counts.files),
              csv::as_text_cell(census_words::location(census, counts.first)), std::string(character.script),
              character.in_target ? "yes" : "no", census_words::suspicions(character), csv::as_text_cell(passages)});
  }
  return text;
}

}  // namespace charsift::report
