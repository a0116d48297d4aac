#include <algorithm>
#include <charconv>

#include "base/ascii.hpp"
#include "base/simd/scan.hpp"
#include "document/fix/value_finder.hpp"
#include "text/repair/entry_points.hpp"

namespace charsift::fixing {
namespace {

/// A title and notes may stand above the row that names the columns.
constexpr std::size_t rows_with_titles = 20;

/// The columns of `row` that have the title `field`: exactly, or else in any case.
std::vector<std::size_t> columns_titled(const csv::Row& row, std::string_view field) {
  std::vector<std::size_t> exact, similar;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (trim(row.cells[column]) == trim(field)) exact.push_back(column);
    if (equals_any_case(trim(row.cells[column]), trim(field))) similar.push_back(column);
  }
  return exact.empty() ? similar : exact;
}

class CsvFinder final : public ValueFinder {
 public:
  CsvFinder(const FinderOptions& options, const csv::Dialect& dialect, std::string_view head)
      : dialect_(dialect),
        has_fields_(!options.fields.empty()),
        expands_references_(options.settings.options.references),
        will_guess_(has_fields_ && options.will_guess()) {
    if (has_fields_) select_columns(options, head);
  }

  std::size_t find(std::string_view window, std::size_t at, bool last, Found& found) override {
    std::size_t ascii_end = at;
    while (at < window.size()) {
      // A quote in the middle of a plain cell is only a character.
      const csv::Dialect dialect = in_piece_ && !in_quotes_ ? without_quotes() : dialect_;
      const csv::Cell cell = csv::read_cell(window.substr(at), dialect, last, in_quotes_);
      const bool is_cut = cell.end == csv::Cell::End::unknown;
      if (is_cut && at >= window.size() / 2) break;
      const auto begin = static_cast<std::size_t>(cell.content.data() - window.data());
      const Escaping escaping{cell.is_quoted ? Escaping::Kind::csv_quoted : Escaping::Kind::csv_plain, dialect_};
      const std::size_t end = begin + (is_cut ? find_cut(cell.content, escaping) : cell.content.size());
      if (ascii_end < begin) ascii_end = begin;
      if (ascii_end < end) ascii_end += simd::ascii_prefix(window.substr(ascii_end));
      if (ascii_end < end || (will_guess_ && cell.content.find('?') != window.npos) ||
          (expands_references_ && cell.content.find('&') != window.npos)) {
        add_items(window, {begin, end, escaping, column_, is_selected(column_), is_cut || in_piece_}, found);
      }
      const bool is_surplus = column_ >= titled_columns_ && begin < end;
      if (cell.has_bad_quotes || is_surplus) found.malformed.push_back({at, at});
      in_piece_ = is_cut;
      in_quotes_ = is_cut && cell.is_quoted;
      if (is_cut) return end;
      column_ = cell.end == csv::Cell::End::row ? 0 : column_ + 1;
      at += cell.size;
    }
    return at;
  }

  [[nodiscard]] std::vector<std::string> missing_fields() const override { return missing_; }

 private:
  [[nodiscard]] csv::Dialect without_quotes() const noexcept {
    return {dialect_.separator, 0, dialect_.has_backslashes};
  }
  [[nodiscard]] bool is_selected(std::size_t column) const noexcept {
    return !has_fields_ || std::ranges::count(selected_, column) > 0;
  }

  /// In Hive, control characters separate the items of an array or a map.
  void add_items(std::string_view window, Value value, Found& found) const {
    const std::size_t end = value.end;
    for (std::size_t at = value.begin; dialect_.has_control_separator() && at < end; ++at) {
      if (byte_at(window, at) >= '\t') continue;
      value.end = at;
      found.values.push_back(value);
      value.begin = at + 1;
    }
    value.end = end;
    found.values.push_back(value);
  }

  void select_columns(const FinderOptions& options, std::string_view head) {
    // The user names a title as it should be, or as it is.
    repair::Settings settings = options.settings;
    settings.observer = nullptr;
    settings.options.references = settings.options.typography = false;
    std::string text(head);
    if (dialect_.has_control_separator()) std::ranges::replace(text, dialect_.separator, '\t');
    const std::string repaired = run_all(repair::Access::make(settings), text).text;
    const csv::Dialect of_repaired = dialect_.has_control_separator() ? csv::Dialect{'\t', 0} : dialect_;
    const std::vector<csv::Row> spellings[] = {csv::read_rows(repaired, of_repaired, rows_with_titles),
                                               csv::read_rows(head, dialect_, rows_with_titles)};
    const auto columns_in = [&](std::size_t row, std::string_view field) {
      for (const std::vector<csv::Row>& rows : spellings) {
        if (auto columns = row < rows.size() ? columns_titled(rows[row], field) : std::vector<std::size_t>{};
            !columns.empty()) {
          return columns;
        }
      }
      return std::vector<std::size_t>{};
    };

    // The titles are in the row that has most of the fields. A heading above the table may have one too, but no more.
    std::size_t title_row = 0, widest = 0;
    std::pair<std::ptrdiff_t, bool> best{0, false};
    for (std::size_t row = 0; row < spellings[0].size(); ++row) {
      const std::vector<std::string>& cells = spellings[0][row].cells;
      const auto has = [&](const std::string& field) { return !columns_in(row, field).empty(); };
      const std::pair merit{std::ranges::count_if(options.fields, has),
                            std::ssize(cells) - std::ranges::count(cells, "") > 1};
      widest = std::max(widest, cells.size());
      if (merit.first == 0 || merit <= best) continue;
      best = merit;
      title_row = row;
      titled_columns_ = cells.size();
    }
    for (const std::string& field : options.fields) {
      std::vector<std::size_t> columns = columns_in(title_row, field);
      std::size_t number = 0;
      const bool is_number =
          std::from_chars(field.data(), field.data() + field.size(), number).ptr == field.data() + field.size();
      // In a table without titles, a cell that holds the number is no title.
      if (is_number && number >= 1 && number <= widest) columns = {number - 1};
      if (columns.empty()) missing_.push_back(field);
      selected_.insert(selected_.end(), columns.begin(), columns.end());
    }
  }

  csv::Dialect dialect_;
  bool has_fields_, expands_references_, will_guess_;
  std::vector<std::size_t> selected_;
  std::vector<std::string> missing_;
  std::size_t titled_columns_ = SIZE_MAX;
  std::size_t column_ = 0;
  bool in_piece_ = false, in_quotes_ = false;  // The last window ended inside a cell.
};

}  // namespace

std::unique_ptr<ValueFinder> make_csv_finder(const FinderOptions& options, const csv::Dialect& dialect,
                                             std::string_view head) {
  return std::make_unique<CsvFinder>(options, dialect, head);
}

}  // namespace charsift::fixing
