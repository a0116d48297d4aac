// The quick way for text that is still in the file's legacy encoding: decode it, and see that the result is familiar.

#include "base/simd/scan.hpp"
#include "text/repair/passage_repairer.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {
namespace {

/// The place of the first run of at least `fewest` bytes above 7F that is well-formed as a whole, or the size.
std::size_t find_utf8_run(std::string_view bytes, std::size_t fewest) noexcept {
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 1 + simd::find_ascii_before_utf8(bytes.substr(at))) {
    std::size_t end = at;
    for (Sequence next; end < bytes.size() && (next = read_sequence(bytes.substr(end))).character != 0;)
      end += next.size;
    if (end - at >= fewest && (end == bytes.size() || is_ascii(byte_at(bytes, end)))) return at;
  }
  return bytes.size();
}

/// The whole lines of `text` before the first that has a place that `find` finds, and that fails `passes`. `find` takes
/// a text and an offset in it, and gives the size if there is no such place.
template <typename Find, typename Test>
std::string_view passing_lines(std::string_view text, Find find, Test passes) {
  text = text.substr(0, text.rfind('\n') + 1);
  for (std::size_t at = 0; (at = find(text, at)) < text.size();) {
    const std::size_t begin = text.rfind('\n', at) + 1;
    at = text.find('\n', at) + 1;
    if (!passes(text.substr(begin, at - begin))) return text.substr(0, begin);
  }
  return text;
}

bool is_one_passage(std::string_view line) noexcept {
  return line.size() <= longest_passage && line.find(row_separator) == line.npos && line.find('\r') >= line.size() - 2;
}

/// The whole lines at the start of `bytes` that show no sign of UTF-8.
std::string_view lines_without_utf8(std::string_view bytes) {
  return passing_lines(
      bytes, [](std::string_view text, std::size_t from) { return from + find_utf8_run(text.substr(from), 2); },
      [](std::string_view line) {
        return is_one_passage(line) && !is_valid_utf8(line) && find_utf8_run(line, 3) == line.size();
      });
}

}  // namespace

bool PassageRepairer::decode_by_table(const Request& request, Repairs& out, Response& response) {
  LineUndoer& undoer = undoers_[0];
  if (is_respelling() || space_.is_named() || (!strays_.is_mostly_legacy() && is_valid_utf8(request.bytes)))
    return false;
  // UTF-8 that is read two bytes at a time gives ideographs too, which a spot check would let pass.
  if (family_of(strays_.encoding()) == Family::double_byte && find_utf8_run(request.bytes, 3) < request.bytes.size())
    return false;
  if (!undoer.decode(request.bytes, request.is_cut, strays_.encoding()) || !is_familiar(undoer.text(), true))
    return false;
  response.size = record_decoded(request.offset, out);
  return true;
}

std::size_t PassageRepairer::decode_lines(std::string_view bytes, std::size_t offset, Repairs& out) {
  LineUndoer& undoer = undoers_[0];
  if (is_respelling() || space_.is_named() || !strays_.is_mostly_legacy() ||
      !undoer.decode(lines_without_utf8(bytes), false, strays_.encoding()))
    return 0;
  const auto find = [this](std::string_view text, std::size_t from) { return find_unvouched(text, from, true); };
  const auto is_passed = [this](std::string_view line) { return is_one_passage(line) && is_familiar(line, true); };
  undoer.shorten(passing_lines(undoer.text(), find, is_passed).size());
  return record_decoded(offset, out);
}

/// Notes what the first undoer has decoded, and returns how many bytes that covers.
std::size_t PassageRepairer::record_decoded(std::size_t offset, Repairs& out) {
  const LineUndoer& undoer = undoers_[0];
  const std::string_view story = stories_.tell(Step{Cause::not_utf8, strays_.encoding()});
  const std::size_t base = out.text.size();
  out.text += undoer.text();
  for (const LineUndoer::Run& run : undoer.runs())
    out.patches.push_back({offset + run.begin, offset + run.end, base + run.text_begin, base + run.text_end, story});
  return undoer.size();
}

}  // namespace charsift::repair
