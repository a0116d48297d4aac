#include "document/transcode/stream_editor.hpp"

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"

namespace charsift::transcoding {

void StreamEditor::add(Edit edit) {
  const auto place =
      std::ranges::upper_bound(edits_, edit.range.begin, {}, [](const Edit& one) { return one.range.begin; });
  edits_.insert(place, std::move(edit));
}

std::string_view StreamEditor::release(bool last) {
  output_.clear();
  if (!is_due(last)) return output_;
  // Later steps hold text back too, and may still ask where it stood.
  while (alignments_.size() > 1 && alignments_[1].output + 4 * lag < written_) alignments_.pop_front();
  const std::uint64_t end = held_offset_ + held_.size();
  std::uint64_t at = held_offset_, until = last ? end : end - lag;
  for (; !edits_.empty() && edits_.front().range.begin <= until; edits_.pop_front()) {
    const Edit& edit = edits_.front();
    append_edited(output_, held_from(at).substr(0, edit.range.end - at), {&edit, 1}, at);
    at = edit.range.end;
    alignments_.push_back({written_ + output_.size(), at});
  }
  until = std::max(until, at);
  // The next step takes whole characters.
  while (until < end && is_utf8_trail(held_from(until)[0])) ++until;
  output_ += held_from(at).substr(0, until - at);
  held_.erase(0, until - held_offset_);
  held_offset_ = until;
  written_ += output_.size();
  return output_;
}

std::uint64_t StreamEditor::input_offset(std::uint64_t output_offset) const noexcept {
  const auto after = std::ranges::upper_bound(alignments_, output_offset, {}, &Alignment::output);
  const Alignment& nearest = after == alignments_.begin() ? *after : *std::prev(after);
  return nearest.input + (output_offset - nearest.output);
}

}  // namespace charsift::transcoding
