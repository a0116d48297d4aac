#include "jobs/check/locator.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace charsift::checking {
namespace {

// In characters. A minified file is one line.
constexpr std::size_t most_before = 40, most_fault = 60, most_after = 40;

constexpr bool ends_line(char c) { return c == '\n' || c == '\r'; }

// The start of `text`, up to a line end or `most` characters.
std::string_view line_start(std::string_view text, std::size_t most) {
  std::string_view rest = text;
  for (; most > 0 && !rest.empty() && !ends_line(rest[0]); --most) take_code_point(rest);
  return text.substr(0, text.size() - rest.size());
}

Excerpt excerpt_of(const Page& page, std::string_view where) {
  const std::size_t at = page.offset_of(where);
  std::size_t begin = at;
  const auto line_goes_back = [&] { return begin > page.mark().size() && !ends_line(page.text[begin - 1]); };
  for (std::size_t count = 0; count < most_before && line_goes_back();) {
    if (!is_utf8_trail(page.text[--begin])) ++count;
  }
  const std::string_view fault = line_start(where, most_fault), after = line_start(page.after(fault), most_after);
  const bool line_goes_on = !line_start(page.after(after), 1).empty();
  return {(line_goes_back() ? "…" : "") + std::string(trim_start(page.text.substr(begin, at - begin))),
          std::string(fault), std::string(after) + (line_goes_on ? "…" : "")};
}

}  // namespace

ByteRange Locator::range_of(std::string_view where) {
  const std::size_t at = page_.offset_of(where);
  if (page_.text.data() == page_.bytes.data()) return {at, at + where.size()};
  const std::uint64_t begin = map_.source_of(at).begin;
  // Findings can overlap, so a copy goes on to the end of this one.
  return {begin, where.empty() ? begin : loading::SourceMap(map_).source_of(at + where.size() - 1).end};
}

void Locator::locate(std::string_view where, Finding& finding) {
  if (where.data() == nullptr) return;
  const auto [line, column] = lines_.at(std::max(where.data(), page_.start().data()));
  finding.line = line;
  finding.column = column;
  finding.range = range_of(where);
  finding.excerpt = excerpt_of(page_, where);
}

}  // namespace charsift::checking
