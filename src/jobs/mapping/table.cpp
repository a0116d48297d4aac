#include "jobs/mapping/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "base/whole_text.hpp"
#include "charsift/normalize.hpp"
#include "jobs/mapping/cells.hpp"
#include "jobs/mapping/saved_text.hpp"
#include "text/escape/reference.hpp"
#include "text/unicode/properties.hpp"

namespace charsift::mapping {
namespace {

constexpr std::string_view titles[] = {"code point", "character", "name", "count", "status", "replacement"};
// A version stands in the last title, since that survives sorting, filtering and a title row.
constexpr std::string_view versioned_title = "notecharsiftmapversion";

std::string note_title() { return fmt::format("note - charsift map version {} (:{}:)", Table::version, probe); }

std::string letters_and_digits(std::string_view title) {
  std::string kept = lowercase(title);
  std::erase_if(kept, [](char c) { return !is_alnum(c); });
  return kept;
}

bool is_blank(std::span<const std::string> cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) { return trim_cell(cell).empty(); });
}

std::optional<char32_t> sole_character(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const char32_t first = take_code_point(text);
  return text.empty() && !is_ascii(first) ? std::optional(first) : std::nullopt;
}

bool is_nfc(char32_t character) {
  std::string text;
  append_utf8(text, character);
  return is_normalized(text, Form::nfc);
}

}  // namespace

struct Table::Reading {
  SavedText saved;
  std::map<char32_t, std::size_t> deciding_rows;
};

Table::Table(Encoding repertoire) : repertoire_(repertoire) {
  rows_.push_back({Cells(std::begin(titles), std::end(titles))});
  take_as_header(rows_[0].cells);
}

Table::Table(Encoding repertoire, std::string_view bytes) : repertoire_(repertoire) {
  const auto refuse = [this](std::string message) { faults_.push_back({0, std::move(message)}); };
  if (bytes.size() > max_size) {
    refuse(fmt::format("a mapping table has at most {} MiB", max_size >> 20));
    return;
  }
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("this is a workbook; save it as CSV");
    return;
  }
  Reading reading{read_saved_text(bytes, repertoire_)};
  if (!find_header(trim_end(reading.saved.text, "\x1A"))) {
    refuse("no row has the titles \"code point\" and \"replacement\"; census --write-map writes a new table");
    return;
  }
  if (!faults_.empty()) return;
  for (std::size_t index = header_ + 1; index < rows_.size(); ++index) {
    try {
      read_row(index, reading);
    } catch (const RowError& error) {
      faults_.push_back({index + 1, error.what()});
    }
  }
}

bool Table::find_header(std::string_view text) {
  csv::take_separator_line(text);
  for (const char separator : {',', ';', '\t', '|'}) {
    separator_ = separator;
    rows_ = csv::read_rows(text, {separator});
    for (header_ = 0; header_ < rows_.size(); ++header_) {
      if (take_as_header(rows_[header_].cells)) return true;
    }
  }
  return false;
}

bool Table::take_as_header(const Cells& cells) {
  std::ranges::fill(columns_, std::nullopt);
  std::string fault;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string title = letters_and_digits(cells[index]);
    if (title.starts_with(versioned_title)) {
      columns_[note] = index;
      const auto digits = title.begin() + versioned_title.size();
      const std::string found(digits, std::find_if_not(digits, title.end(), is_digit));
      if (found != std::to_string(version)) {
        fault = fmt::format("the table has version {}, and this charsift reads version {}; upgrade it", found, version);
      }
    }
    const auto known = std::ranges::find(titles, title, letters_and_digits);
    if (known == std::end(titles)) continue;
    std::optional<std::size_t>& column = columns_[known - titles];
    if (column) fault = fmt::format("two columns have the title \"{}\"; rename one", *known);
    column = index;
  }
  if (!columns_[code_point] || !columns_[replacement]) return false;
  if (!fault.empty()) faults_.push_back({header_ + 1, std::move(fault)});
  return true;
}

std::string_view Table::cell(const Cells& cells, Column column) const {
  return columns_[column].value_or(cells.size()) < cells.size() ? trim_cell(cells[*columns_[column]]) : "";
}

void Table::set(Cells& cells, Column column, std::string text) const {
  if (!columns_[column]) return;
  cells.resize(std::max(cells.size(), rows_[header_].cells.size()));
  cells[*columns_[column]] = std::move(text);
}

// Nothing for a row that only repeats the header.
std::optional<char32_t> Table::read_key(const Cells& cells, const Reading& reading) const {
  const std::string_view spelt = cell(cells, code_point);
  if (spelt == cell(rows_[header_].cells, code_point)) return std::nullopt;
  const auto shown = sole_character(cell(cells, character));
  if (spelt.empty()) {
    if (shown && reading.saved.certain) return shown;
    throw RowError("it has no code point; write one such as U+2019, or start the row with # to make it a comment");
  }
  const char32_t key = read_code_point(spelt);
  if (shown && shown != key && reading.saved.intact) {
    throw RowError(fmt::format("the code point is {}, but the character is {}; correct one of them",
                               code_point_cell(key), code_point_cell(*shown)));
  }
  return key;
}

void Table::read_row(std::size_t index, Reading& reading) {
  const Cells& cells = rows_[index].cells;
  const bool comment = trim_cell(cells[0]).starts_with('#') && !starts_with_any_case(cell(cells, code_point), "U+");
  if (comment || is_blank(cells)) return;
  if (rows_[index].has_bad_quotes)
    throw RowError("its quotes do not pair up; a cell that holds \" is written \"{\"\"}\"");
  const auto key = read_key(cells, reading);
  if (!key) return;
  if (cells.size() > rows_[header_].cells.size() && !is_blank(std::span(cells).subspan(*columns_[replacement] + 1))) {
    throw RowError("it has more cells than the header; a cell that holds the separator needs quotes");
  }
  rows_of_.emplace(*key, index);

  const std::string_view spelt = cell(cells, replacement);
  if (!reading.saved.certain && !is_all_ascii(spelt)) {
    throw RowError(
        "the table was saved in an encoding that leaves the replacement in doubt; "
        "write it with references such as &eacute;");
  }
  if (reading.saved.lossy && spelt.find('?') != std::string_view::npos) {
    throw RowError(
        "the ? may be a character that was lost in saving; save as CSV UTF-8, or write &#63; if you mean it");
  }
  const auto text = read_replacement(spelt, repertoire_);
  if (!text) return;
  if (is_ascii(*key) && escaping::is_xml_character(*key)) {
    throw RowError(fmt::format("{} is ASCII, which is never mapped; remove the row", code_point_cell(*key)));
  }
  if (!is_nfc(*key)) {
    throw RowError(fmt::format("NFC replaces {} before it could be mapped; remove the row", code_point_cell(*key)));
  }
  const std::size_t earlier = reading.deciding_rows.try_emplace(*key, index).first->second;
  if (replacements_.try_emplace(*key, *text).first->second != *text) {
    throw RowError(
        fmt::format("row {} has another replacement for {}; remove one", earlier + 1, code_point_cell(*key)));
  }
}

bool Table::needs_replacement(char32_t key) const {
  return !escaping::is_xml_character(key) || (!repertoire_.holds(key) && is_nfc(key));
}

Table::Summary Table::update(const std::map<char32_t, std::uint64_t>& counts) {
  if (!columns_[note]) {
    for (const csv::Row& row : rows_) columns_[note] = std::max(columns_[note].value_or(0), row.cells.size());
    rows_[header_].cells.resize(*columns_[note] + 1);
  }
  set(rows_[header_].cells, note, note_title());

  std::vector<std::pair<char32_t, std::uint64_t>> commonest(counts.begin(), counts.end());
  std::ranges::stable_sort(commonest, std::greater{}, &std::pair<char32_t, std::uint64_t>::second);
  Summary summary;
  for (const auto& [key, occurrences] : commonest) {
    if (rows_of_.contains(key) || !needs_replacement(key)) continue;
    Cells cells;
    if (const auto suggestion = repertoire_.suggest(key)) {
      set(cells, replacement, replacement_cell(*suggestion));
      replacements_.emplace(key, *suggestion);
    }
    rows_of_.emplace(key, rows_.size());
    rows_.push_back({std::move(cells)});
    ++summary.added;
  }

  for (const auto& [key, index] : rows_of_) {
    Cells& cells = rows_[index].cells;
    const auto chosen = replacements_.find(key);
    const bool open = chosen == replacements_.end() && needs_replacement(key);
    const bool suggested = chosen != replacements_.end() && chosen->second == repertoire_.suggest(key);
    const auto counted = counts.find(key);
    set(cells, code_point, code_point_cell(key));
    set(cells, character, csv::as_text_cell(character_cell(key)));
    set(cells, name, unicode::character_name(key));
    set(cells, count, std::to_string(counted == counts.end() ? 0 : counted->second));
    set(cells, status, open ? "UNMAPPED" : suggested ? "suggested" : "edited");
    // An editor's bare word stays as it was typed; anything else might not survive the next spreadsheet.
    if (const std::string_view spelt = cell(cells, replacement);
        !spelt.empty() && spelt[0] != '{' && !is_alnum(spelt[0])) {
      set(cells, replacement, '{' + std::string(spelt) + '}');
    }
    ++summary.characters;
    if (open) ++summary.open;
  }
  return summary;
}

std::string Table::bytes() const {
  std::string text = "\uFEFF";  // Without it, Excel takes UTF-8 for the system's code page.
  for (const csv::Row& row : rows_) text += csv::write_row(row.cells, separator_);
  return text;
}

}  // namespace charsift::mapping
