#include "syntax/csv_dialect.hpp"

#include <algorithm>
#include <map>

#include "base/ascii.hpp"

namespace charsift::csv {
namespace {

constexpr std::size_t sampled_rows = 400;

DialectGuess try_dialect(std::string_view text, const Dialect& dialect, bool last) {
  std::map<std::size_t, std::size_t> rows_by_size;
  std::size_t rows = 0, cells = 0, quoted = 0, quoted_otherwise = 0;
  bool is_like_prose = dialect.separator == ',' || dialect.separator == ';', has_bad_quotes = false;
  while (rows < sampled_rows && (!text.empty() || cells > 0)) {
    const Cell cell = read_cell(text, dialect, last);
    if (cell.end == Cell::End::unknown) break;
    text.remove_prefix(cell.size);
    is_like_prose &= cells == 0 || (!cell.is_quoted && (cell.content.empty() || cell.content[0] == ' '));
    has_bad_quotes |= cell.has_bad_quotes;
    quoted += cell.is_quoted ? 1 : 0;
    quoted_otherwise += !cell.is_quoted && cell.content.starts_with('"') ? 1 : 0;
    ++cells;
    if (cell.end == Cell::End::separator) continue;
    if (cells > 1 || !trim(cell.content).empty()) {
      ++rows;
      if (cells > 1 && !has_bad_quotes) ++rows_by_size[cells];
    }
    cells = 0;
    has_bad_quotes = false;
  }
  const auto usual = std::ranges::max_element(rows_by_size, {}, [](const auto& entry) { return entry.second; });
  if (usual == rows_by_size.end() || (dialect.quote == '\'' && quoted <= quoted_otherwise)) return {dialect};
  return {dialect, usual->first, usual->second, static_cast<double>(usual->second) / static_cast<double>(rows),
          is_like_prose};
}

/// RFC 4180's way to quote, unless another is better.
DialectGuess try_separator(std::string_view text, char separator, bool last) {
  if (Dialect{separator}.has_control_separator()) return try_dialect(text, {separator, 0}, last);
  DialectGuess best = try_dialect(text, {separator}, last);
  for (const Dialect& other : {Dialect{separator, '"', true}, Dialect{separator, '\''}}) {
    if (text.find(other.has_backslashes ? '\\' : other.quote) == text.npos) continue;
    const DialectGuess guess = try_dialect(text, other, last);
    const bool quotes_first = other.quote == '\'' && trim_start(text).starts_with('\'');
    if (guess.regularity > best.regularity || (guess.regularity == best.regularity && quotes_first)) best = guess;
  }
  return best;
}

}  // namespace

DialectGuess guess_dialect(std::string_view head, bool last) {
  if (const char stated = take_separator_line(head); stated != 0) return try_separator(head, stated, last);
  DialectGuess best;
  // Of two that fit equally well, the earlier is the less likely to stand in text or in numbers.
  for (const char separator : std::string_view("\x01\x1F\t;|,^~")) {
    if (head.find(separator) == head.npos) continue;
    const DialectGuess guess = try_separator(head, separator, last);
    const bool has_more = guess.regularity == best.regularity && guess.columns > best.columns && !guess.is_like_prose;
    if (guess.regularity > best.regularity || has_more) best = guess;
  }
  return best;
}

}  // namespace charsift::csv
