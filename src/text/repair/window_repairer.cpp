#include "text/repair/window_repairer.hpp"

#include <algorithm>
#include <utility>

#include "base/simd/validate.hpp"
#include "text/repair/sequence.hpp"

namespace charsift::repair {

const WindowRepairs& WindowRepairer::repair(std::string_view window, bool last) {
  window_ = window;
  repairs_.clear();
  // Passages start before the limit, and so are never cut short by the end of the window.
  const std::size_t limit = last ? window.size() : start_of_character(window, window.size() - 2 * longest_passage);
  const std::vector<WideLines> wide = find_wide_lines(window, last, std::exchange(open_wide_lines_, std::nullopt));
  for (const WideLines& lines : wide) mask(lines.range);
  std::size_t valid_size = simd::valid_utf8_size(window_);
  const std::size_t whole_size = last ? window.size() : window.size() - 3;
  mask_blobs(valid_size >= whole_size);
  if (!repairs_.blobs.empty()) valid_size = simd::valid_utf8_size(window_);
  const bool has_strays = valid_size < whole_size;
  if (has_strays) text_.passages().strays().survey(window_);

  std::size_t done = 0;
  for (const WideLines& lines : wide) {
    if (lines.range.begin >= limit) break;
    const auto begin = static_cast<std::size_t>(lines.range.begin);
    text_.repair({.bytes = window_.substr(0, begin), .begin = done, .limit = begin, .has_strays = has_strays},
                 repairs_);
    repair_wide_lines(window, lines);
    done = static_cast<std::size_t>(lines.range.end);
    open_wide_lines_ = done >= limit ? std::optional(lines) : std::nullopt;
  }
  repairs_.size = open_wide_lines_ ? done
                                   : text_.repair({.bytes = window_,
                                                   .begin = done,
                                                   .limit = limit,
                                                   .valid_size = done == 0 ? valid_size : 0,
                                                   .has_strays = has_strays,
                                                   .is_last = last},
                                                  repairs_);
  list_lost_characters(window_.substr(0, repairs_.size), repairs_);
  keep_new_blobs();
  return repairs_;
}

void WindowRepairer::repair_wide_lines(std::string_view window, const WideLines& lines) {
  const auto begin = static_cast<std::size_t>(lines.range.begin), end = static_cast<std::size_t>(lines.range.end);
  const std::string text = decode_wide_lines(window.substr(begin, end - begin), lines);
  Repairs inner;
  text_.repair({.bytes = text, .limit = text.size(), .valid_size = text.size()}, inner);
  const std::size_t text_begin = repairs_.text.size();
  inner.apply(text, repairs_.text);
  const Step step = lines.was_read_as_western ? Step{Cause::misreading, lines.encoding, Encoding::windows_1252}
                                              : Step{Cause::not_utf8, lines.encoding};
  repairs_.patches.push_back({begin, end, text_begin, repairs_.text.size(), text_.passages().stories().tell(step)});
}

void WindowRepairer::mask(ByteRange range) {
  if (window_.data() != masked_.data()) window_ = masked_.assign(window_);
  std::fill_n(masked_.begin() + static_cast<std::ptrdiff_t>(range.begin), range.size(), '0');
}

void WindowRepairer::mask_blobs(bool well_formed) {
  std::vector<ByteRange>& blobs = repairs_.blobs;
  blobs.clear();
  sql_blobs_.find(window_, well_formed, blobs);
  for (const ByteRange& blob : blobs) mask(blob);
  if (well_formed) return;
  find_binary_lines(window_, starts_in_blob_ && (blobs.empty() || blobs.front().begin > 0), blobs);
  for (const ByteRange& blob : blobs) mask(blob);
  std::ranges::sort(blobs, {}, &ByteRange::begin);
}

void WindowRepairer::keep_new_blobs() {
  const std::size_t size = repairs_.size;
  sql_blobs_.advance(size);
  const bool started_in_blob = std::exchange(
      starts_in_blob_,
      std::ranges::any_of(repairs_.blobs, [size](ByteRange blob) { return blob.begin < size && blob.end > size; }));
  std::erase_if(repairs_.blobs,
                [&](ByteRange blob) { return blob.begin >= size || (blob.begin == 0 && started_in_blob); });
}

}  // namespace charsift::repair
