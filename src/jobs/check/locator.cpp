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

std::uint64_t ByteLocator::byte_offset(std::size_t text_offset) {
  if (page_->text.data() == page_->bytes.data()) return text_offset;
  char out[4096];
  while (written_ < text_offset) {
    // No byte gives more than four of text, so a long step cannot pass the mark.
    const std::size_t gap = text_offset - written_, step = gap < 64 ? 1 : std::min(gap - 32, sizeof out) / 4;
    const std::string_view in = page_->bytes.substr(read_, step);
    const Progress progress = decoder_.run(in, out, in.empty());
    read_ += progress.read;
    written_ += progress.written;
    if (progress.written > 0) boundary_ = read_;
    if (progress.status == Status::malformed) {
      written_ += utf8_size(replacement_character);
      boundary_ = decoder_.faults().last.end;
    } else if (in.empty()) {
      break;
    }
  }
  // Only bytes that were read again after an error come out several characters at once, and those are ASCII.
  return boundary_ - std::min<std::uint64_t>(boundary_, written_ - std::min(written_, text_offset));
}

void Locator::locate(std::string_view where, Finding& finding) {
  if (where.data() == nullptr) return;
  const std::size_t at = page_.offset_of(where);
  const auto [line, column] = lines_.at(std::max(where.data(), page_.start().data()));
  finding.line = line;
  finding.column = column;
  finding.range.begin = bytes_.byte_offset(at);
  // Findings can overlap, so a copy goes on to the end of this one.
  finding.range.end = ByteLocator(bytes_).byte_offset(at + where.size());
  finding.excerpt = excerpt_of(page_, where);
}

}  // namespace charsift::checking
